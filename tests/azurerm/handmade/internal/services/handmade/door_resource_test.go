package handmade_test

import (
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance/check"
)

type DoorResource struct{ anyResource }

func TestAccDoor_basic(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_door", "test")
	r := DoorResource{}

	data.ResourceTest(t, r, []acceptance.TestStep{
		{Config: r.basic(data), Check: check.That(data.ResourceName).ExistsInAzure(r)},
	})
}

func (DoorResource) basic(data acceptance.TestData) string {
	return group(data) + `
resource "azurerm_handmade_door" "test" {
  resource_group_name = azurerm_resource_group.test.name

  scrubbing_rule {
    match_variable = "RequestUri"
  }
}
`
}
