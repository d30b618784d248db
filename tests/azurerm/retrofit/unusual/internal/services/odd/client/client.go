package client

import (
	"github.com/hashicorp/go-azure-sdk/resource-manager/compute/2022-03-02/snapshots"
	"github.com/hashicorp/go-azure-sdk/resource-manager/digitaltwins/2023-01-31/endpoints"
	"github.com/hashicorp/go-azure-sdk/resource-manager/logic/2019-05-01/integrationaccountschemas"
	"github.com/hashicorp/go-azure-sdk/resource-manager/servicebus/2024-01-01/rules"
	"github.com/hashicorp/go-azure-sdk/resource-manager/servicebus/2024-01-01/subscriptions"
)

type Client struct {
	Endpoints     *endpoints.EndpointsClient
	Rules         *rules.RulesClient
	Schemas       *integrationaccountschemas.IntegrationAccountSchemasClient
	Snapshots     *snapshots.SnapshotsClient
	Subscriptions *subscriptions.SubscriptionsClient
}
