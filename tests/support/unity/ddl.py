"""CREATE, ALTER and DROP, with the refusals that Delta has for them."""

from support.unity.spark_types import SqlError, set_type

MAPPING = "delta.columnMapping.mode"
WIDER = {
    "byte": "short integer long",
    "short": "integer long",
    "integer": "long",
    "float": "double",
}
INNER = {"element": "elementType", "key": "keyType", "value": "valueType"}


def refuse_unless(is_allowed, code):
    if not is_allowed:
        raise SqlError(f"[{code}] The statement cannot be run.")


def pairs(words):
    def pair():
        key = words.string()
        return key, words.string() if words.take("=") else ""

    return dict(words.within("(", pair, ")"))


def run_ddl(warehouse, words):
    workspace = warehouse.workspace
    if words.take("CREATE SCHEMA IF NOT EXISTS"):
        catalog, schema = words.dotted()
        refuse_unless(catalog in workspace.catalogs(), "NO_SUCH_CATALOG_EXCEPTION")
        workspace.schemas.add(f"{catalog}.{schema}".lower())
    elif words.take("CREATE TABLE"):
        name = ".".join(words.dotted()).lower()
        refuse_unless(name.rpartition(".")[0] in workspace.schemas, "SCHEMA_NOT_FOUND")
        refuse_unless(name not in workspace.tables, "TABLE_OR_VIEW_ALREADY_EXISTS")
        fields = words.within("(", words.field, ")")
        words.expect("USING")
        more = {"format": words.name(), "comment": words.string() if words.take("COMMENT") else ""}
        more["properties"] = pairs(words) if words.take("TBLPROPERTIES") else {}
        workspace.put(name, fields, type="MANAGED", **more)
    elif words.take("DROP TABLE"):
        warehouse.table(parts := words.dotted())
        del workspace.tables[".".join(parts).lower()]
    else:
        words.expect("ALTER TABLE")
        table = warehouse.table(words.dotted())
        refuse_unless(table.type != "VIEW", "EXPECT_TABLE_NOT_VIEW")
        Alteration(table, words).run()


class Alteration:
    def __init__(self, table, words):
        self.table, self.words = table, words

    def has(self, key, value):
        return self.table.format == "ICEBERG" or self.table.properties.get(key) == value

    def locate(self):
        """The type that holds the path that comes next, and the path's last name."""
        *outer, name = self.words.dotted()
        holder = {"fields": self.table.fields}
        for part in outer:
            is_struct = "fields" in holder
            holder = self.member(holder, part)["type"] if is_struct else holder[INNER[part]]
        return holder, name

    @staticmethod
    def member(holder, name):
        found = [field for field in holder["fields"] if field["name"].lower() == name.lower()]
        refuse_unless(found, "UNRESOLVED_COLUMN")
        return found[0]

    def place(self, holder, field):
        fields = holder["fields"]
        refuse_unless(
            field["name"].lower() not in [f["name"].lower() for f in fields], "FIELD_ALREADY_EXISTS"
        )
        index = 0 if self.words.take("FIRST") else len(fields)
        if self.words.take("AFTER"):
            index = fields.index(self.member(holder, self.words.name())) + 1
        fields.insert(index, field)

    def run(self):
        words, table = self.words, self.table
        if words.take("SET TBLPROPERTIES"):
            refuse_unless(table.format == "DELTA", "MANAGED_ICEBERG_OPERATION_NOT_SUPPORTED")
            table.properties |= pairs(words)
        elif words.take("ADD COLUMN"):
            holder, name = self.locate()
            field = words.field(name)
            refuse_unless(field["nullable"], "DELTA_ADD_COLUMN_NOT_NULL")
            self.place(holder, field)
        elif words.take("DROP COLUMN"):
            refuse_unless(self.has(MAPPING, "name"), "DELTA_UNSUPPORTED_DROP_COLUMN")
            holder, name = self.locate()
            holder["fields"].remove(self.member(holder, name))
            if holder["fields"] is table.fields:
                table.column_tags.pop(name, None)
        elif words.take("RENAME COLUMN"):
            refuse_unless(self.has(MAPPING, "name"), "DELTA_UNSUPPORTED_RENAME_COLUMN")
            holder, name = self.locate()
            words.expect("TO")
            self.member(holder, name)["name"] = new_name = words.name()
            if holder["fields"] is table.fields and name in table.column_tags:
                table.column_tags[new_name] = table.column_tags.pop(name)
        else:
            words.expect("ALTER COLUMN")
            self.alter_column(*self.locate())
        table.touch()

    def widened(self, old):
        new = self.words.type()
        if old != "string":
            refuse_unless(self.has("delta.enableTypeWidening", "true"), "DELTA_UNSUPPORTED_ALTER")
            is_decimal = old.startswith("decimal") and new.startswith("decimal")
            refuse_unless(is_decimal or new in WIDER.get(old, "").split(), "NOT_SUPPORTED_CHANGE")
        return new

    def alter_column(self, holder, name):
        words = self.words
        if "fields" not in holder:
            words.expect("TYPE")
            holder[INNER[name]] = self.widened(holder[INNER[name]])
            return
        field = self.member(holder, name)
        if words.take("TYPE"):
            set_type(field, self.widened(field["type"]))
        elif words.take("COMMENT"):
            field["metadata"]["comment"] = words.string()
        elif words.take("DROP NOT NULL"):
            field["nullable"] = True
        elif words.take("SET NOT NULL"):
            field["nullable"] = False
        elif words.take("SET TAGS"):
            self.table.column_tags.setdefault(name, {}).update(pairs(words))
        elif words.take("UNSET TAGS"):
            for key in pairs(words):
                del self.table.column_tags[name][key]
        else:
            words.need(words.rest[:1] in (["FIRST"], ["AFTER"]))
            holder["fields"].remove(field)
            self.place(holder, field)
