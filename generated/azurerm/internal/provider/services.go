package provider

import (
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/authorization"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/cdn"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/containerservice"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/eventhub"
	keyvaultService "github.com/hashicorp/terraform-provider-azurerm/internal/services/keyvault"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/managedidentity"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/resources"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/storage"
)

func SupportedTypedServices() []sdk.TypedServiceRegistration {
	return []sdk.TypedServiceRegistration{
		authorization.Registration{},
		cdn.Registration{},
		containerservice.Registration{},
		eventhub.Registration{},
		keyvaultService.Registration{},
		managedidentity.Registration{},
		resources.Registration{},
		storage.Registration{},
	}
}

func SupportedFrameworkServices() []sdk.FrameworkServiceRegistration {
	return []sdk.FrameworkServiceRegistration{
		authorization.Registration{},
		cdn.Registration{},
		containerservice.Registration{},
		eventhub.Registration{},
		keyvaultService.Registration{},
		managedidentity.Registration{},
		resources.Registration{},
		storage.Registration{},
	}
}
