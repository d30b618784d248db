package odd

import (
	"context"

	"github.com/hashicorp/go-azure-sdk/resource-manager/compute/2022-03-02/snapshots"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/hashicorp/terraform-provider-azurerm/internal/services/odd/shapes"
	"github.com/hashicorp/terraform-provider-azurerm/internal/tf/pluginsdk"
)

func resourceSnapshot() *pluginsdk.Resource {
	return &pluginsdk.Resource{
		Create: resourceSnapshotWrite,
		Read:   resourceSnapshotRead,
		Update: resourceSnapshotWrite,

		Schema: map[string]*pluginsdk.Schema{
			"source": shapes.SourceSchema(),
		},
	}
}

func resourceSnapshotWrite(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Snapshots
	ctx := context.Background()

	payload := snapshots.Snapshot{
		Properties: &snapshots.SnapshotProperties{
			CreationData: shapes.ExpandSource(d.Get("source").(*schema.Set).List()),
		},
	}

	return client.CreateOrUpdateThenPoll(ctx, snapshots.NewSnapshotID("s", "g", "n"), payload)
}

func resourceSnapshotRead(d *pluginsdk.ResourceData, meta interface{}) error {
	client := meta.(*clients.Client).Odd.Snapshots
	ctx := context.Background()

	resp, err := client.Get(ctx, snapshots.NewSnapshotID("s", "g", "n"))
	if err != nil {
		return err
	}

	if model := resp.Model; model != nil && model.Properties != nil {
		return d.Set("source", shapes.FlattenSource(model.Properties.CreationData))
	}

	return nil
}
