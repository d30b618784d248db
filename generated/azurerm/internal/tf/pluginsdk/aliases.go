// Package pluginsdk stands in for the provider's view of the Terraform plugin SDK.
package pluginsdk

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/structure"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

type (
	InstanceState      = terraform.InstanceState
	Resource           = schema.Resource
	ResourceData       = schema.ResourceData
	Schema             = schema.Schema
	SchemaValidateFunc = func(interface{}, string) ([]string, []error)
	Set                = schema.Set
)

const (
	TypeBool   = schema.TypeBool
	TypeFloat  = schema.TypeFloat
	TypeInt    = schema.TypeInt
	TypeList   = schema.TypeList
	TypeMap    = schema.TypeMap
	TypeSet    = schema.TypeSet
	TypeString = schema.TypeString
)

var SuppressJsonDiff = structure.SuppressJsonDiff
