package client

import (
	"fmt"

	"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01/eventhubs"
	"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01/namespaces"
	"github.com/hashicorp/terraform-provider-azurerm/internal/common"
)

type Client struct {
	EventHubsClient  *eventhubs.EventHubsClient
	NamespacesClient *namespaces.NamespacesClient
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	eventHubsClient, err := eventhubs.NewEventHubsClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building EventHubsClient: %+v", err)
	}
	o.Configure(eventHubsClient.Client, o.Authorizers.ResourceManager)

	namespacesClient, err := namespaces.NewNamespacesClientWithBaseURI(o.Environment.ResourceManager)
	if err != nil {
		return nil, fmt.Errorf("building NamespacesClient: %+v", err)
	}
	o.Configure(namespacesClient.Client, o.Authorizers.ResourceManager)

	return &Client{
		EventHubsClient:  eventHubsClient,
		NamespacesClient: namespacesClient,
	}, nil
}
