package handmade_test

import (
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance/check"
)

type AccountResource struct{ anyResource }

func TestAccAccount_basic(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_account", "test")
	r := AccountResource{}

	data.ResourceTest(t, r, []acceptance.TestStep{
		{Config: r.basic(data), Check: check.That(data.ResourceName).ExistsInAzure(r)},
	})
}

func (AccountResource) basic(data acceptance.TestData) string {
	return group(data) + `
resource "azurerm_handmade_account" "test" {
  resource_group_name = azurerm_resource_group.test.name

  identity {
    type = "SystemAssigned"
  }
}
`
}
