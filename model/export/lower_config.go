package export

import (
	"fmt"
	"strings"

	"github.com/tpuscope/tpuscope/model/program"
	"github.com/tpuscope/tpuscope/model/schema"
)

func (l *lowerer) setting(setting program.Setting, usedAt program.Path) *value {
	namespace, key := splitSetting(l.doc, setting.Name)
	name := strings.TrimPrefix(namespace+":"+key, ":")
	if known := l.declared[name]; known != nil {
		return l.referTo(known[0], usedAt)
	}
	return l.referTo(l.declare(name, setting.Path, setting.Node, func() *value {
		v := &value{form: formSetting, namespace: namespace, text: key, pending: setting.Secret, path: setting.Path, of: declaredType(setting)}
		if setting.Default != nil {
			fallback := l.value(escaped(setting.Default), setting.Path, v.of)
			v.parts = []*value{fallback}
			if v.of == nil {
				v.of = fallback.of
			}
		}
		switch {
		case v.of == nil && (setting.Type == "array" || setting.Type == "object"):
			v.of = map[string]*schema.Field{"array": stringsType, "object": {Kind: schema.Map, Elem: anyType}}[setting.Type]
		case v.of == nil:
			v.of = stringType
		}
		if setting.Secret && setting.Default != nil {
			l.refuse(setting.Path, "secret config cannot have a default; set it in the stack, with --secret")
		}
		return v
	}), usedAt)
}

// declaredType is nil where only the default can tell.
func declaredType(setting program.Setting) *schema.Field {
	name := strings.ToLower(setting.Type)
	element, isList := strings.CutPrefix(strings.TrimSuffix(name, ">"), "list<")
	if _, items := setting.Node.Keyword("items"); name == "array" && items.Get("type") != nil {
		element, isList = items.Get("type").Text, true
	}
	scalar := map[string]*schema.Field{"string": stringType, "integer": intType, "number": floatType, "boolean": boolType}[element]
	if isList && scalar != nil {
		return &schema.Field{Kind: schema.List, Required: true, Elem: scalar}
	}
	return scalar
}

// escaped is the expression that means what a config value says.
func escaped(node *program.Node) *program.Node {
	copied := &program.Node{Kind: node.Kind, Text: node.Text}
	if node.Kind == program.String {
		copied.Text = program.Escape(node.Text)
	}
	for _, item := range node.Items() {
		copied.AddItem(escaped(item))
	}
	for _, e := range node.Entries() {
		copied.AddEntry(program.Entry{Key: escaped(e.Key), Value: escaped(e.Value)})
	}
	return copied
}

const keepInConfig = " in the stack's config, since code cannot; --out keeps it in Pulumi.yaml"

func (l *lowerer) configNotes() []string {
	if l.options.Snippet {
		return nil
	}
	var notes []string
	for _, setting := range l.providerConfig() {
		notes = append(notes, fmt.Sprintf("set %s%s", setting.Name, keepInConfig))
	}
	return notes
}
