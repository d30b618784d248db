package handmade_test

import (
	"testing"

	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance"
	"github.com/hashicorp/terraform-provider-azurerm/internal/acceptance/check"
)

type NamespaceResource struct{ anyResource }

func TestAccNamespace_basic(t *testing.T) {
	data := acceptance.BuildTestData(t, "azurerm_handmade_namespace", "test")
	r := NamespaceResource{}

	data.ResourceTest(t, r, []acceptance.TestStep{
		{Config: r.basic(data), Check: check.That(data.ResourceName).ExistsInAzure(r)},
	})
}

func (NamespaceResource) basic(data acceptance.TestData) string {
	return group(data) + `
resource "azurerm_handmade_namespace" "test" {
  resource_group_name = azurerm_resource_group.test.name

  sku {
    name = "Standard"
  }
}
`
}
