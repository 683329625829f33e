package catalog

import (
	"slices"
	"strings"
	"sync"
)

// A Permission is one thing that IAM lets an account do.
type Permission struct {
	Name      string
	UsualRole string // a narrow role that has it, as in roles/storage.objectViewer

	roles  func() []string // there are hundreds, and they are seldom asked about
	scopes []string
}

// PermissionNamed panics for a permission that the table lacks, since the names are written in the program.
func PermissionNamed(name string) *Permission {
	permission := permissions()[name]
	if permission == nil {
		panic("data/permissions.tsv has no row for " + name)
	}
	return permission
}

var permissions = sync.OnceValue(func() map[string]*Permission {
	all := map[string]*Permission{}
	for r := range permissionsData.rows() {
		name, roles := r.text("permission"), r.text("roles")
		all[name] = &Permission{name, "roles/" + r.text("usual_role"), sync.OnceValue(func() []string { return strings.Split(roles, ",") }), r.list("scopes")}
	}
	return all
})

// InRole reports whether a predefined role, such as roles/editor, has the permission.
func (p *Permission) InRole(role string) bool {
	return slices.Contains(p.roles(), strings.TrimPrefix(role, "roles/"))
}

// NeedsScope is false of a permission for which a VM's OAuth scopes are not checked.
func (p *Permission) NeedsScope() bool { return !slices.Contains(p.scopes, "any") }

// InScope reports whether an OAuth scope, a URL or an alias, lets a VM use the permission.
func (p *Permission) InScope(scope string) bool {
	scope = scope[strings.LastIndexByte(scope, '/')+1:]
	return scope == "cloud-platform" || slices.Contains(p.scopes, scope)
}

// IsPublicBucket reports that a bucket is taken to be one of Google's that anyone may read.
func IsPublicBucket(name string) bool {
	return slices.ContainsFunc(publicBuckets(), func(pattern string) bool {
		start, isPrefix := strings.CutSuffix(pattern, "*")
		return name == start || isPrefix && strings.HasPrefix(name, start)
	})
}

var publicBuckets = sync.OnceValue(func() (patterns []string) {
	for r := range publicBucketsData.rows() {
		patterns = append(patterns, r.text("name"))
	}
	return patterns
})
