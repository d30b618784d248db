package odd

import (
	"context"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/servicebus/2024-01-01/rules"
	"github.com/hashicorp/go-azure-sdk/resource-manager/servicebus/2024-01-01/subscriptions"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

func resourceRule() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceRuleWrite,
		Read:   resourceRuleRead,
		Update: resourceRuleWrite,

		Schema: map[string]*pluginsdk.Schema{
			"filter": {
				Type:     pluginsdk.TypeString,
				Optional: true,
			},
		},
	}
}

func resourceRuleWrite(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Rules
	ctx := context.Background()

	payload := rules.Rule{Properties: &rules.Ruleproperties{}}
	if filter := d.Get("filter").(string); filter != "" {
		payload.Properties.SqlFilter = &rules.SqlFilter{SqlExpression: &filter}
	}

	_, err := client.CreateOrUpdate(ctx, rules.NewRuleID("s", "g", "n", "t", "s", "r"), payload)
	return err
}

func resourceRuleRead(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Subscriptions
	ctx := context.Background()

	resp, err := client.RulesGet(ctx, subscriptions.NewRuleID("s", "g", "n", "t", "s", "r"))
	if err != nil {
		return err
	}

	if model := resp.Model; model != nil {
		if props := model.Properties; props != nil {
			if filter := props.SqlFilter; filter != nil {
				d.Set("filter", pointer.From(filter.SqlExpression))
			}
		}
	}

	return nil
}
