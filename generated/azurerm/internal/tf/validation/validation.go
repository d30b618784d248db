// Package validation stands in for the provider's validators.
package validation

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

var (
	All              = validation.All
	FloatAtLeast     = validation.FloatAtLeast
	FloatBetween     = validation.FloatBetween
	IntAtLeast       = validation.IntAtLeast
	IntAtMost        = validation.IntAtMost
	IntBetween       = validation.IntBetween
	IntInSlice       = validation.IntInSlice
	IsEmailAddress   = validation.StringMatch(regexp.MustCompile(`^[^@]+@[^@]+$`), "expected an email address")
	IsIPv4Address    = validation.IsIPv4Address
	IsRFC3339Time    = validation.IsRFC3339Time
	IsUUID           = validation.IsUUID
	StringInSlice    = validation.StringInSlice
	StringIsBase64   = validation.StringIsBase64
	StringIsJSON     = validation.StringIsJSON
	StringIsNotEmpty = validation.StringIsNotEmpty
	StringLenBetween = validation.StringLenBetween
	StringMatch      = validation.StringMatch
)
