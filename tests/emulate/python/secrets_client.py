from azure.core.exceptions import ResourceNotFoundError
from azure.keyvault.secrets import SecretClient
from emulator import URL, credential

vault = SecretClient(URL.replace("localhost", "kv1.vault.localhost"), credential, api_version="7.5")

first = vault.set_secret("password", "one", content_type="text/plain")
vault.set_secret("password", "two")
assert vault.get_secret("password").value == "two"
old = vault.get_secret("password", first.properties.version)
assert (old.value, old.properties.content_type) == ("one", "text/plain"), old

deletion = vault.begin_delete_secret("password", _polling_interval=0)
deletion.wait()
assert deletion.result().recovery_id.endswith("/deletedsecrets/password")
try:
    vault.get_secret("password")
except ResourceNotFoundError as error:
    assert error.error.code == "SecretNotFound", error
else:
    raise AssertionError("the secret is still there")
vault.purge_deleted_secret("password")
