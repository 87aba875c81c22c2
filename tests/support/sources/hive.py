"""Hive 3's own metastore, and a mock of other versions on the code generated from Hive's IDL."""

import contextlib
import socket
import socketserver
import threading

from pymetastore.hive_metastore import ThriftHiveMetastore, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport import TSocket, TTransport

from support.hive import hive_server
from support.sources.base import Platform
from support.sources.glue import HIVE_TYPES
from support.sources.wire import LOOPBACK, TcpProxy

TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
GONE_IN_HIVE_4 = ("get_table", "get_table_objects_by_name")
NOT_IN_HIVE_1 = ("get_table_objects_by_name_req", "get_primary_keys", "get_not_null_constraints")


def protocol_over(connection):
    transport = TSocket.TSocket()
    transport.setHandle(connection)
    return TBinaryProtocol(TTransport.TBufferedTransport(transport))


def create(metastore, name, columns, *, partitions=(), key=(), required=(), **more):
    """A column is its name, its type and perhaps its comment. `more` is Table's, and `serde`."""
    serde = ttypes.SerDeInfo(serializationLib=more.pop("serde", TEXT_SERDE), parameters={})
    fields = [ttypes.FieldSchema(*column) for column in columns]
    table = ttypes.Table(
        tableName=name,
        dbName="shop",
        sd=ttypes.StorageDescriptor(cols=fields, serdeInfo=serde, parameters={}),
        partitionKeys=[ttypes.FieldSchema(*column) for column in partitions],
        **{"tableType": "MANAGED_TABLE", "parameters": {}} | more,
    )
    shared = {"catName": "hive", "table_db": "shop", "table_name": name, "validate_cstr": False}
    shared |= {"enable_cstr": False, "rely_cstr": True}
    keys = [
        ttypes.SQLPrimaryKey(column_name=column, key_seq=number, pk_name=f"{name}_pk", **shared)
        for number, column in enumerate(key, 1)
    ]
    not_nulls = [
        ttypes.SQLNotNullConstraint(column_name=column, nn_name=f"{name}_{column}", **shared)
        for column in required
    ]
    metastore.create_table_with_constraints(table, keys, [], [], not_nulls, [], [])


class MetastoreMock:
    def __init__(self, tls=None, lacks=GONE_IN_HIVE_4):
        self.tables, self.keys, self.not_nulls = {}, {}, {}
        self.unloadable = set()
        self.calls = []
        self.processor = processor = ThriftHiveMetastore.Processor(self)
        processor.on_message_begin(lambda name, *_: self.calls.append(name))
        for name in lacks:
            del processor._processMap[name]

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError, TTransport.TTransportException):
                    plain = self.request
                    with tls.context.wrap_socket(plain, server_side=True) if tls else plain as ours:
                        protocol = protocol_over(ours)
                        while True:
                            processor.process(protocol, protocol)

        self.server = socketserver.ThreadingTCPServer((LOOPBACK, 0), Handler)
        self.server.daemon_threads = True
        self.port = self.server.server_address[1]
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def create_table_with_constraints(self, table, keys, _foreign, _unique, not_nulls, *_):
        name = table.tableName
        self.tables[name], self.keys[name], self.not_nulls[name] = table, keys, not_nulls

    def drop_table(self, _database, name, _with_data):
        if self.tables.pop(name, None) is None:
            raise ttypes.NoSuchObjectException(name)

    def get_all_databases(self):
        return ["default", "shop"]

    def get_all_tables(self, database):
        return list(self.tables) if database == "shop" else []

    def get_table_objects_by_name(self, _database, names):
        return [self.tables[name] for name in names if name in self.tables]

    def get_table_objects_by_name_req(self, request):
        if self.unloadable & set(request.tblNames):
            raise ttypes.MetaException("Could not load a table")
        return ttypes.GetTablesResult(self.get_table_objects_by_name("", request.tblNames))

    def get_primary_keys(self, request):
        return ttypes.PrimaryKeysResponse(self.keys[request.tbl_name][::-1])

    def get_not_null_constraints(self, request):
        return ttypes.NotNullConstraintsResponse(self.not_nulls[request.tbl_name])


class HivePlatform(Platform):
    type = platform = "hive"
    keeps = frozenset({"nested", "nullability", "comments", "keys", "table_comment"})
    namespace = "hive.shop"

    def serve(self, metastore, port):
        self.metastore, self.proxy = metastore, TcpProxy(port)
        self.settings, self.env = {"url": f"thrift://{LOOPBACK}:{self.proxy.port}"}, {}

    def put(self, table):
        with contextlib.suppress(ttypes.NoSuchObjectException):
            self.drop(table.name)
        create(
            self.metastore,
            table.name,
            [(c.name, HIVE_TYPES[c.kind], c.comment) for c in table.columns],
            key=[c.name for c in table.columns if c.key],
            required=[c.name for c in table.columns if c.required],
            parameters={"comment": table.comment},
        )

    def drop(self, name):
        self.metastore.drop_table("shop", name, False)

    def inject(self, fault):
        return self.proxy.cut(after=200)

    def fail_midway(self):
        self.proxy.cut(after=200, times=1000)


class Hive(HivePlatform):
    faults = ("drop",)

    @classmethod
    @contextlib.contextmanager
    def start(cls):
        with hive_server() as port, socket.create_connection((LOOPBACK, port)) as connection:
            yield port, ThriftHiveMetastore.Client(protocol_over(connection))

    def __init__(self, shared, folder, tls=None):
        port, metastore = shared
        metastore.create_database(ttypes.Database(name="shop", parameters={}))
        self.serve(metastore, port)

    def close(self):
        self.proxy.close()
        for name in self.metastore.get_all_tables("shop"):
            self.drop(name)
        self.metastore.drop_database("shop", False, False)

    def spoil(self, name):
        self.drop(name)
        create(self.metastore, name, [("id", "array<int")])


class Hive4Mock(HivePlatform):
    has_tls = True

    def __init__(self, shared, folder, tls=None, lacks=GONE_IN_HIVE_4):
        mock = MetastoreMock(tls, lacks)
        self.serve(mock, mock.port)
        self.settings["tls"] = tls is not None

    def close(self):
        self.proxy.close()
        self.metastore.close()

    def spoil(self, name):
        self.metastore.unloadable.add(name)


PLATFORMS = [Hive, Hive4Mock]
