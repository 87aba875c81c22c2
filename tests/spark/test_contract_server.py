import pytest

from support.server import Server, token_entry
from support.spark import Table, files_holding, refused, settings, ssn
from support.store import Store

TOKEN = "weir_for_spark"


def keep_credential(spark, provider, name, secret):
    conf = spark._jvm.org.apache.hadoop.conf.Configuration()
    conf.set("hadoop.security.credential.provider.path", provider)
    factory = spark._jvm.org.apache.hadoop.security.alias.CredentialProviderFactory
    keystore = factory.getProviders(conf).get(0)
    keystore.createCredentialEntry(
        name, spark._jvm.java.nio.CharBuffer.allocate(len(secret)).put(secret).array()
    )
    keystore.flush()


@pytest.mark.newest
def test_contracts_come_from_a_server_or_in_its_absence_from_the_last_good_copy(
    spark, folder, tmp_path
):
    table, store = Table(spark), Store(tmp_path)
    entry = token_entry(TOKEN, "editor") | {"name": "spark"}
    (store.root / "weir.yaml").write_text(f"formatVersion: 1\nserver: {{tokens: [{entry}]}}")
    provider = f"localjceks://file{tmp_path}/token.jceks"
    keep_credential(spark, provider, "weir.token.127.0.0.1", TOKEN)
    rows = [(1, ssn(1), 30), (2, ssn(2), -1)]
    with Server("--store", store.root) as server, settings(spark, {"spark.weir.store": server.url}):
        with settings(spark, {"hadoop.security.credential.provider.path": provider}):
            with refused("CONTRACT_UNAVAILABLE", f"there is no {server.url}"):
                table.insert(rows)
            body = {"contract": table.contract_file.read_text()}
            server.post("/api/v1/contracts", body, 201, token=TOKEN)
            table.insert(rows)
        assert table.counts() == ("committed", 2, 1)
        # A server that says no is not away.
        with refused("CONTRACT_UNAVAILABLE", "without a token"):
            table.insert(rows)
        with (
            settings(spark, {"spark.weir.store": server.url.replace("//", "//a:hidden@")}),
            refused("INVALID_SETTING", "plain URL") as caught,
        ):
            table.insert(rows)
        assert "hidden" not in str(caught.value)
        server.stop()
        table.insert([(3, ssn(3), -1)])
    assert table.counts() == ("committed", 1, 1)
    assert f"_weir/{table.name}.odcs.yaml: the store" in (folder / "spark.log").read_text()
    assert files_holding(folder, TOKEN) == []
