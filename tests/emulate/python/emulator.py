"""Signs in to the emulator that the environment names."""

import os
import socket

from azure.identity import ClientSecretCredential

URL = os.environ["ARMSMITH_EMULATOR"]
resolve = socket.getaddrinfo


def resolve_loopback_only(host, *args, **kwargs):
    # Some resolvers send names under `localhost` to DNS.
    assert host.split(".")[-1] == "localhost", f"{host} is not the emulator"
    return resolve("127.0.0.1", *args, **kwargs)


socket.getaddrinfo = resolve_loopback_only

credential = ClientSecretCredential(
    os.environ["ARM_TENANT_ID"],
    os.environ["ARM_CLIENT_ID"],
    os.environ["ARM_CLIENT_SECRET"],
    authority=URL,
    disable_instance_discovery=True,
)
