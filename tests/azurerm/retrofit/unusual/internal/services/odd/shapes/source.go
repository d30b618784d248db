// Package shapes has a block that two services share.
package shapes

import (
	"bytes"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/compute/2022-03-02/snapshots"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/validation"
)

func SourceSchema() *pluginsdk.Schema {
	return &pluginsdk.Schema{
		Type:     schema.TypeSet,
		Required: true,
		MaxItems: 1,
		Set:      hashSource,
		Elem: &pluginsdk.Resource{
			Schema: map[string]*pluginsdk.Schema{
				"create_option": {
					Type:         pluginsdk.TypeString,
					Required:     true,
					ValidateFunc: validation.StringInSlice(snapshots.PossibleValuesForDiskCreateOption(), false),
				},

				"gallery_image_id": {
					Type:     pluginsdk.TypeString,
					Optional: true,
				},

				"image_id": {
					Type:     pluginsdk.TypeString,
					Optional: true,
				},
			},
		},
	}
}

func hashSource(input interface{}) int {
	var buf bytes.Buffer
	buf.WriteString(input.(map[string]interface{})["create_option"].(string))

	return schema.HashString(buf.String())
}

func ExpandSource(input []interface{}) snapshots.CreationData {
	source := input[0].(map[string]interface{})

	return snapshots.CreationData{
		CreateOption:          snapshots.DiskCreateOption(source["create_option"].(string)),
		GalleryImageReference: &snapshots.ImageDiskReference{Id: pointer.To(source["gallery_image_id"].(string))},
		ImageReference:        &snapshots.ImageDiskReference{Id: pointer.To(source["image_id"].(string))},
	}
}

func FlattenSource(input snapshots.CreationData) []interface{} {
	if input.SourceUri == nil {
		return []interface{}{}
	}

	gallery := pointer.From(input.GalleryImageReference)
	image := pointer.From(input.ImageReference)

	return []interface{}{map[string]interface{}{
		"gallery_image_id": pointer.From(gallery.Id),
		"image_id":         pointer.From(image.Id),
		"create_option":    string(input.CreateOption),
	}}
}
