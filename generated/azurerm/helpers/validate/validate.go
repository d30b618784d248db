// Package validate stands in for the provider's checks of formats.
package validate

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

var ISO8601Duration = validation.StringMatch(regexp.MustCompile(`^P[0-9.YMWDTHS]+$`), "expected an ISO 8601 duration")
