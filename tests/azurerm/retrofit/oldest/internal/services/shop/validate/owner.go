package validate

import "github.com/hashicorp/terraform-provider-azurerm/internal/tf/validation"

var Owner = validation.StringInSlice([]string{
	"Guest",
	"Shop",
}, false)
