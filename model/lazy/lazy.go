// Package lazy holds package variables that are made at first use, with no code run at start-up.
//
// A variable set by sync.OnceValue, by a map literal or by any other call makes its package run at
// every start, which maps that part of the binary into memory. The compiler lays these out as data.
package lazy

import (
	"regexp"
	"sync"
)

// A Value is made once, when it is first asked for.
type Value[T any] struct {
	once  sync.Once
	build func() T
	value T
}

// Of takes a named function. With a function literal, the compiler falls back to start-up code.
func Of[T any](build func() T) *Value[T] { return &Value[T]{build: build} }

// Get returns the value, which is shared.
func (v *Value[T]) Get() T {
	v.once.Do(func() { v.value = v.build() })
	return v.value
}

// A Regexp is compiled once, when it is first asked for.
type Regexp struct {
	once       sync.Once
	expression string
	compiled   *regexp.Regexp
}

// Pattern takes an expression written in source code.
func Pattern(expression string) *Regexp { return &Regexp{expression: expression} }

// Get returns the compiled expression.
func (r *Regexp) Get() *regexp.Regexp {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.expression) })
	return r.compiled
}
