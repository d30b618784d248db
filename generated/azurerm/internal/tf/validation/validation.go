// Package validation stands in for the provider's validators.
package validation

import "github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

var (
	All              = validation.All
	FloatAtLeast     = validation.FloatAtLeast
	FloatBetween     = validation.FloatBetween
	IntAtLeast       = validation.IntAtLeast
	IntAtMost        = validation.IntAtMost
	IntBetween       = validation.IntBetween
	IntInSlice       = validation.IntInSlice
	IsUUID           = validation.IsUUID
	StringInSlice    = validation.StringInSlice
	StringIsJSON     = validation.StringIsJSON
	StringIsNotEmpty = validation.StringIsNotEmpty
	StringLenBetween = validation.StringLenBetween
	StringMatch      = validation.StringMatch
)
