package catalog

import (
	"slices"
	"strings"
	"sync"
)

// A Role is one of Google's predefined roles.
type Role struct {
	Name   string // without "roles/"
	actsOn []string
}

// ActsOn reports whether the role has any permission on an account, bucket, secret, repository, run or key.
func (r Role) ActsOn(kind string) bool { return slices.Contains(r.actsOn, kind) }

var roles = sync.OnceValue(func() map[string]Role {
	all := map[string]Role{}
	for r := range rolesData.rows() {
		all[strings.ToLower(r.text("role"))] = Role{r.text("role"), r.list("acts_on")}
	}
	return all
})

// RoleNamed finds a role such as storage.admin, whatever the letter case.
func RoleNamed(name string) (Role, bool) {
	role, found := roles()[strings.ToLower(name)]
	return role, found
}

// RolesOf lists the names of the roles of a service, such as storage.
func RolesOf(service string) []string { return rolesByService()[strings.ToLower(service)] }

var rolesByService = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for r := range rolesData.rows() {
		service, _, _ := strings.Cut(r.text("role"), ".")
		all[strings.ToLower(service)] = append(all[strings.ToLower(service)], r.text("role"))
	}
	return all
})
