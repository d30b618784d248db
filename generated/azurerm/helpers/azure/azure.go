// Package azure stands in for the provider's check of any resource's ID.
package azure

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

var ValidateResourceID = validation.StringMatch(regexp.MustCompile(`^/subscriptions/[^/]+(/[^/]+/[^/]+)*$`), "expected a resource ID")
