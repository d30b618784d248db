// Package suppress stands in for the provider's functions that take two spellings for one value.
package suppress

import (
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func CaseDifference(_, before, after string, _ *schema.ResourceData) bool {
	return strings.EqualFold(before, after)
}

func RFC3339Time(_, before, after string, _ *schema.ResourceData) bool {
	first, firstErr := time.Parse(time.RFC3339, before)
	second, secondErr := time.Parse(time.RFC3339, after)
	return firstErr == nil && secondErr == nil && first.Equal(second)
}
