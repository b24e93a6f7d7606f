"""Runs where llama.cpp is installed, and SEEDTOPICS_TEST_GGUF is a chat model's file, such as SmolLM2-135M's."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import urlopen

import pytest
from chatting import KEY, TOPICS

from seedtopics import SeedtopicsError, Topic
from seedtopics.chat.briefing import Briefing
from seedtopics.chat.client import ChatClient
from seedtopics.chat.coding import ABSENT, code_text
from seedtopics.chat.connection import Connection

GGUF = os.environ.get("SEEDTOPICS_TEST_GGUF", "")


@pytest.fixture
def url():
    if not (GGUF and shutil.which("llama-server")):
        pytest.skip("It needs llama-server on PATH, and SEEDTOPICS_TEST_GGUF.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 1024 --parallel 1 --threads 1 --api-key {KEY}".split()
    with subprocess.Popen(["llama-server", "--model", GGUF, *options], stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(url := f"http://127.0.0.1:{port}/v1"):
                assert server.poll() is None
                time.sleep(0.2)
            yield url
        finally:
            server.kill()


def is_ready(url):
    with suppress(OSError):
        return urlopen(url.replace("/v1", "/health")).status == 200
    return False


def test_llama_cpp_follows_the_schema_and_its_errors_are_understood(url):
    text, briefing = "The waiter was rude.", Briefing("any")
    with ChatClient(Connection(url, key=KEY), "any") as client:
        assert len(client.models()) == 1
        assert (code_text(client, briefing, text, TOPICS.topics)[:, 0] != ABSENT).any()
        assert client.tokens > 100
        with pytest.raises(SeedtopicsError, match="longer than the chat model's context"):
            code_text(client, briefing, text, [Topic(f"Topic {n}", description="Many words. " * 9) for n in range(50)])
    with ChatClient(Connection(url, key="wrong"), "any") as client, pytest.raises(SeedtopicsError, match="the key"):
        code_text(client, briefing, text, TOPICS.topics)
