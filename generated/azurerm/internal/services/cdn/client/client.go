package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/cdn/2024-02-01/profiles"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	ProfilesClient *profiles.ProfilesClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	profilesClient, err := profiles.NewProfilesClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building ProfilesClient: %+v", err)
	}
	o.Configure(profilesClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		ProfilesClient: profilesClient,
	}, nil
}
