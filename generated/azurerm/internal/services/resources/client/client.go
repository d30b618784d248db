package client

import (
	"fmt"

	resourcegroupssdk "github.com/hashicorp/go-azure-sdk/resource-manager/resources/2023-07-01/resourcegroups"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	ResourceGroupsClient *resourcegroupssdk.ResourceGroupsClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	resourceGroupsClient, err := resourcegroupssdk.NewResourceGroupsClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building ResourceGroupsClient: %+v", err)
	}
	o.Configure(resourceGroupsClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		ResourceGroupsClient: resourceGroupsClient,
	}, nil
}
