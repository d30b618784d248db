package handmade_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
)

// TestAccRetrofittedProperties sets what only the patches bring, changes it, changes something else, and removes it.
func TestAccRetrofittedProperties(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_namespace", "test")
	door := acceptance.BuildTestData(t, "azurerm_handmade_door", "test")
	profile := acceptance.BuildTestData(t, "azurerm_handmade_profile", "test")
	set := func(text string, number int, flag bool, tag string) string {
		return group(data) + fmt.Sprintf(properties, text, number, flag, tag)
	}

	data.ResourceTest(t, anyResource{}, []acceptance.TestStep{
		{Config: set("first", 20, false, "a")},
		data.ImportStep(),
		door.ImportStep(),
		profile.ImportStep(),
		{Config: set("second", 30, true, "a")},
		{
			Config: set("second", 30, true, "b"),
			Check: resource.ComposeTestCheckFunc(
				resource.TestCheckResourceAttr("data.azurerm_handmade_namespace.test", "alternate_name", "second"),
				resource.TestCheckResourceAttr("data.azurerm_handmade_namespace.test", "sku.0.capacity", "30"),
				resource.TestCheckResourceAttr("data.azurerm_handmade_namespace.test", "identity.0.type", "SystemAssigned"),
				resource.TestCheckResourceAttr("data.azurerm_handmade_door.test", "scrubbing_rule.0.selector", "second"),
				resource.TestCheckResourceAttrSet(door.ResourceName, "front_door_id"),
			),
		},
		{Config: group(data) + withoutProperties},
	})
}

const properties = `
resource "azurerm_handmade_namespace" "test" {
  resource_group_name = azurerm_resource_group.test.name
  alternate_name      = %[1]q
  local_auth_enabled  = %[3]t
  tags                = { turn = %[4]q }

  sku {
    name     = "Premium"
    capacity = %[2]d
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_handmade_door" "test" {
  resource_group_name             = azurerm_resource_group.test.name
  origin_response_timeout_seconds = %[2]d
  tags                            = { turn = %[4]q }

  scrubbing_rule {
    match_variable = "QueryStringArgNames"
    selector       = %[1]q
    enabled        = %[3]t
  }
}

resource "azurerm_handmade_profile" "test" {
  resource_group_name = azurerm_resource_group.test.name
  tags                = { turn = %[4]q }

  log_scrubbing {
    scrubbing_rule {
      match_variable          = "QueryStringArgNames"
      selector_match_operator = "EqualsAny"
      selector                = %[1]q
    }
  }
}

data "azurerm_handmade_namespace" "test" {
  resource_group_name = azurerm_resource_group.test.name
  depends_on          = [azurerm_handmade_namespace.test]
}

data "azurerm_handmade_door" "test" {
  resource_group_name = azurerm_resource_group.test.name
  depends_on          = [azurerm_handmade_door.test]
}
`

const withoutProperties = `
resource "azurerm_handmade_namespace" "test" {
  resource_group_name = azurerm_resource_group.test.name
  tags                = { turn = "b" }

  sku {
    name = "Premium"
  }
}

resource "azurerm_handmade_door" "test" {
  resource_group_name = azurerm_resource_group.test.name
  tags                = { turn = "b" }

  scrubbing_rule {
    match_variable = "QueryStringArgNames"
  }
}

resource "azurerm_handmade_profile" "test" {
  resource_group_name = azurerm_resource_group.test.name
  tags                = { turn = "b" }
}
`
