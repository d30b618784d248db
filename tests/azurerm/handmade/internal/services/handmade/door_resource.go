package handmade

import (
	"context"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonschema"
	"github.com/hashicorp/go-azure-sdk/resource-manager/cdn/2024-02-01/profiles"
	"github.com/hashicorp/terraform-provider-azurerm/internal/sdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/validation"
)

type DoorResource struct{}

type DoorModel struct {
	Group string            `tfschema:"resource_group_name"`
	Rules []DoorRuleModel   `tfschema:"scrubbing_rule"`
	Tags  map[string]string `tfschema:"tags"`
}

type DoorRuleModel struct {
	Variable string `tfschema:"match_variable"`
}

func (DoorResource) ResourceType() string {
	return "azurerm_handmade_door"
}

func (DoorResource) ModelObject() interface{} {
	return &DoorModel{}
}

func (DoorResource) IDValidationFunc() pluginsdk.SchemaValidateFunc {
	return profiles.ValidateProfileID
}

func (DoorResource) Arguments() map[string]*pluginsdk.Schema {
	return map[string]*pluginsdk.Schema{
		"resource_group_name": commonschema.ResourceGroupName(),

		"scrubbing_rule": {
			Type:     pluginsdk.TypeList,
			Required: true,
			Elem: &pluginsdk.Resource{
				Schema: map[string]*pluginsdk.Schema{
					"match_variable": {
						Type:     pluginsdk.TypeString,
						Required: true,
						ValidateFunc: validation.StringInSlice([]string{
							string(profiles.ScrubbingRuleEntryMatchVariableRequestIPAddress),
							string(profiles.ScrubbingRuleEntryMatchVariableRequestUri),
						}, false),
					},
				},
			},
		},

		"tags": commonschema.Tags(),
	}
}

func (DoorResource) Attributes() map[string]*pluginsdk.Schema {
	return nil
}

func (DoorResource) Create() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Profiles

			var config DoorModel
			if err := metadata.Decode(&config); err != nil {
				return err
			}

			id := profiles.NewProfileID(metadata.Client.Account.SubscriptionId, config.Group, "typed")
			profile := profiles.Profile{
				Location: "global",
				Properties: &profiles.ProfileProperties{
					LogScrubbing: expandDoorRules(config.Rules),
				},
				Sku:  profiles.Sku{Name: pointer.To(profiles.SkuNamePremiumAzureFrontDoor)},
				Tags: &config.Tags,
			}

			if err := client.CreateThenPoll(ctx, id, profile); err != nil {
				return err
			}

			metadata.SetID(id)
			return nil
		},
	}
}

func (DoorResource) Read() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Profiles

			id, err := profiles.ParseProfileID(metadata.ResourceData.Id())
			if err != nil {
				return err
			}

			resp, err := client.Get(ctx, *id)
			if err != nil {
				return err
			}

			state := DoorModel{Group: id.ResourceGroupName}
			if model := resp.Model; model != nil {
				state.Tags = pointer.From(model.Tags)

				if props := model.Properties; props != nil {
					state.Rules = flattenDoorRules(props.LogScrubbing)
				}
			}

			return metadata.Encode(&state)
		},
	}
}

func (DoorResource) Update() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			client := metadata.Client.Handmade.Profiles

			id, err := profiles.ParseProfileID(metadata.ResourceData.Id())
			if err != nil {
				return err
			}

			var config DoorModel
			if err := metadata.Decode(&config); err != nil {
				return err
			}

			changes := profiles.ProfileUpdateParameters{
				Properties: &profiles.ProfilePropertiesUpdateParameters{},
			}

			if metadata.ResourceData.HasChange("scrubbing_rule") {
				changes.Properties.LogScrubbing = expandDoorRules(config.Rules)
			}

			if metadata.ResourceData.HasChange("tags") {
				changes.Tags = &config.Tags
			}

			return client.UpdateThenPoll(ctx, *id, changes)
		},
	}
}

func (DoorResource) Delete() sdk.ResourceFunc {
	return sdk.ResourceFunc{
		Timeout: time.Minute,
		Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {
			id, err := profiles.ParseProfileID(metadata.ResourceData.Id())
			if err != nil {
				return err
			}

			return metadata.Client.Handmade.Profiles.DeleteThenPoll(ctx, *id)
		},
	}
}

func expandDoorRules(input []DoorRuleModel) *profiles.ProfileLogScrubbing {
	rules := make([]profiles.ProfileScrubbingRules, 0)
	for _, rule := range input {
		rules = append(rules, profiles.ProfileScrubbingRules{
			MatchVariable:         profiles.ScrubbingRuleEntryMatchVariable(rule.Variable),
			SelectorMatchOperator: profiles.ScrubbingRuleEntryMatchOperatorEqualsAny,
		})
	}

	return &profiles.ProfileLogScrubbing{ScrubbingRules: &rules}
}

func flattenDoorRules(input *profiles.ProfileLogScrubbing) []DoorRuleModel {
	output := make([]DoorRuleModel, 0)
	for _, rule := range pointer.From(pointer.From(input).ScrubbingRules) {
		output = append(output, DoorRuleModel{
			Variable: string(rule.MatchVariable),
		})
	}

	return output
}
