// Package clients stands in for the provider's set of service clients. armsmith adds each service to it.
package clients

import (
	"context"

	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
	"github.com/hashicorp/terraform-provider-azurerm/internal/features"
)

type Client struct {
	Account  *ResourceManagerAccount
	Features features.UserFeatures
}

func (client *Client) Build(ctx context.Context, o *common.ClientOptions) error {
	var err error

	return err
}
