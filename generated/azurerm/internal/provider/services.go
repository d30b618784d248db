package provider

import (
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
)

func SupportedTypedServices() []sdk.TypedServiceRegistration {
	return []sdk.TypedServiceRegistration{}
}

func SupportedFrameworkServices() []sdk.FrameworkServiceRegistration {
	return []sdk.FrameworkServiceRegistration{}
}
