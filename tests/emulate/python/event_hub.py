import os

from azure.core.exceptions import ResourceNotFoundError
from azure.mgmt.eventhub import EventHubManagementClient
from azure.mgmt.eventhub.models import EHNamespace, Identity, Sku
from emulator import URL, credential

namespaces = EventHubManagementClient(
    credential,
    os.environ["ARM_SUBSCRIPTION_ID"],
    base_url=URL,
    credential_scopes=[f"{URL}/.default"],
    api_version="2024-01-01",
    polling_interval=0,
).namespaces

wanted = EHNamespace(location="West Europe", sku=Sku(name="Premium"), identity=Identity(type="SystemAssigned"))
created = namespaces.begin_create_or_update("group", "telemetry", wanted).result()
assert created.provisioning_state == "Succeeded", created

read = namespaces.get("group", "telemetry")
assert (read.name, read.location, read.sku.name) == ("telemetry", "westeurope", "Premium"), read
assert read.identity.principal_id and read.service_bus_endpoint, read

namespaces.begin_delete("group", "telemetry").result()
try:
    namespaces.get("group", "telemetry")
except ResourceNotFoundError:
    pass
else:
    raise AssertionError("the namespace is still there")
