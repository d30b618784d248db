package sdk

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

type ResourceMetadata struct {
	Client         *clients.Client
	SubscriptionId string
}

type DefaultListModel struct {
	ResourceGroupName types.String `tfsdk:"resource_group_name"`
	SubscriptionId    types.String `tfsdk:"subscription_id"`
}

type FrameworkListWrappedResource interface {
	List(context.Context, list.ListRequest, *list.ListResultsStream, ResourceMetadata)
	Metadata(context.Context, resource.MetadataRequest, *resource.MetadataResponse)
	ResourceFunc() *pluginsdk.Resource
}

type FrameworkListWrappedResourceWithConfig interface {
	FrameworkListWrappedResource
	ListResourceConfigSchema(context.Context, list.ListResourceSchemaRequest, *list.ListResourceSchemaResponse)
}

func SetResponseErrorDiagnostic(stream *list.ListResultsStream, summary string, detail any) {
	stream.Results = list.ListResultsStreamDiagnostics(diag.Diagnostics{diag.NewErrorDiagnostic(summary, fmt.Sprint(detail))})
}

func SetErrorDiagnosticAndPushListResult(result list.ListResult, push func(list.ListResult) bool, summary string, detail any) {
	result.Diagnostics.AddError(summary, fmt.Sprint(detail))
	push(result)
}

func EncodeListResult(ctx context.Context, data *pluginsdk.ResourceData, result *list.ListResult) {
	identity, identityErr := data.TfTypeIdentityState()
	state, stateErr := data.TfTypeResourceState()
	if identityErr != nil || stateErr != nil {
		result.Diagnostics.AddError("encoding a list result", fmt.Sprint(identityErr, stateErr))
		return
	}

	result.Diagnostics.Append(result.Identity.Set(ctx, *identity)...)
	result.Diagnostics.Append(result.Resource.Set(ctx, *state)...)
}
