package pluginsdk

import (
	"regexp"
	"strings"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/resourceids"
)

type ResourceTypeForIdentity int

const (
	ResourceTypeForIdentityDefault ResourceTypeForIdentity = iota
	// ResourceTypeForIdentityVirtual is for a resource that borrows its parent's ID.
	ResourceTypeForIdentityVirtual
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// IdentityAttributes names the Resource Identity attribute of each variable segment of an ID.
func IdentityAttributes(id resourceids.ResourceId, kinds ...ResourceTypeForIdentity) map[string]string {
	virtual := len(kinds) > 0 && kinds[0] == ResourceTypeForIdentityVirtual
	segments := id.Segments()
	names := map[string]string{}
	for i, segment := range segments {
		switch {
		case segment.FixedValue != nil:
		case i == len(segments)-1 && !virtual && strings.HasSuffix(segment.Name, "Name"):
			names[segment.Name] = "name"
		default:
			names[segment.Name] = strings.ToLower(wordStart.ReplaceAllString(segment.Name, "${1}_${2}"))
		}
	}
	return names
}

func SetResourceIdentityData(d *ResourceData, id resourceids.ResourceId, kinds ...ResourceTypeForIdentity) error {
	identity, err := d.Identity()
	if err != nil {
		return err
	}

	parsed, err := resourceids.NewParserFromResourceIdType(id).Parse(id.ID(), true)
	if err != nil {
		return err
	}

	for segment, attribute := range IdentityAttributes(id, kinds...) {
		if err := identity.Set(attribute, parsed.Parsed[segment]); err != nil {
			return err
		}
	}
	return nil
}
