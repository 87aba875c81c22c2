openapi: 3.1.0
info:
  title: Weir
  version: "1"
  description: >-
    Schemas, ids, contracts, approvals and deployment of one store. Each operation's x-role is the
    least role that may call it. Replies may gain keys. A request with a key or a parameter that is
    not described here is refused.
servers:
  - url: /api/v1
security:
  - bearer: []
  - basic: []
  - {}

paths:
  /routes:
    get:
      operationId: listRoutes
      summary: The routes that this server has, and who may call them
      x-role: viewer
      responses:
        "200":
          description: The routes
          content:
            application/json:
              schema:
                type: object
                required: [routes]
                properties:
                  routes:
                    type: array
                    items:
                      type: object
                      required: [method, path, role]
                      properties:
                        method: {type: string}
                        path: {type: string}
                        role: {enum: [none, viewer, editor, approver, admin]}
              example:
                routes: [{method: POST, path: /api/v1/schemas, role: editor}]
        default: &error {$ref: "#/components/responses/Error"}

  /openapi.json:
    get:
      operationId: describe
      summary: This description
      x-role: viewer
      responses:
        "200":
          description: An OpenAPI document
          content:
            application/json:
              schema: {type: object, required: [openapi, info, paths]}
              example: {openapi: 3.1.0, info: {title: Weir, version: "1"}, paths: {}}
        default: *error

  /schemas:
    post:
      operationId: addSchema
      summary: Add a version to a subject
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/NewVersion"}, {required: [subject]}]
            example:
              subject: orders-value
              schema:
                type: record
                name: Order
                fields: [{name: id, type: long}]
              description: One order
              governance: {owner: sales, classification: internal}
      responses:
        "200": &version {$ref: "#/components/responses/VersionWritten"}
        "201": *version
        "202": *version
        "409": &refused {$ref: "#/components/responses/Refused"}
        default: *error
    get:
      operationId: listSchemas
      summary: The subjects, by name, each with its latest version
      x-role: viewer
      parameters:
        - {name: context, in: query, description: A glob, schema: {type: string}}
        - {name: platform, in: query, description: A glob, schema: {type: string}}
        - {name: subject, in: query, description: A glob, schema: {type: string}, example: orders-*}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, default: 1000}}
      responses:
        "200":
          description: One page, and how many subjects match in all
          content:
            application/json:
              schema:
                type: object
                required: [total, subjects]
                properties:
                  total: {type: integer}
                  subjects:
                    type: array
                    items:
                      allOf: [{$ref: "#/components/schemas/VersionSummary"}]
                      required: [breaking]
                      properties:
                        breaking: {type: boolean}
              example:
                total: 1
                subjects:
                  - <<: &summary
                      subject: orders-value
                      context: default
                      platform: kafka
                      schemaType: AVRO
                      compatibilityMode: BACKWARD
                      version: 1
                      schemaId: 10001
                      versions: [1]
                    breaking: false
        default: *error

  /schemas/{context}/{subject}/{version}:
    get:
      operationId: getSchema
      summary: One version, with its text and metadata
      x-role: viewer
      parameters:
        - {name: context, in: path, required: true, schema: {type: string}, example: default}
        - {name: subject, in: path, required: true, schema: {type: string}, example: orders-value}
        - name: version
          in: path
          required: true
          schema: {type: string, pattern: "^([1-9][0-9]*|latest)$"}
          example: latest
      responses: &versionRead
        "200": {$ref: "#/components/responses/Version"}
        default: *error

  /schemas/convert:
    post:
      operationId: convertSchema
      summary: Write a schema in another format, and say what is lost
      x-role: viewer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/GivenSchema"}]
              required: [to]
              properties:
                to: {enum: [avro, iceberg, spark, protobuf, jsonschema, sql, parquet, bigquery, odcs]}
                toDialect: {$ref: "#/components/schemas/Dialect"}
                naming: {type: string, description: As for weir convert --naming}
                profile: {enum: [default, iceberg], description: Of Avro}
                id: {type: string, description: Of a contract}
            example: {stored: orders-value@1, to: sql, toDialect: postgresql}
      responses:
        "200":
          description: The schema in that format
          content:
            application/json:
              schema:
                type: object
                required: [format, encoding, schema, losses, warnings]
                properties:
                  format: {type: string}
                  encoding: {enum: [text, base64], description: Parquet comes in base64}
                  schema: {type: string}
                  losses:
                    type: array
                    items:
                      type: object
                      required: [path, lost, why]
                      properties: {path: {type: string}, lost: {type: string}, why: {type: string}}
                  warnings: {$ref: "#/components/schemas/Warnings"}
              example:
                format: sql
                encoding: text
                schema: "CREATE TABLE \"Order\" (\n  id bigint NOT NULL\n);\n"
                losses: []
                warnings: []
        default: *error

  /schemas/compare:
    post:
      operationId: compareSchemas
      summary: How two schemas differ, and whether the mode allows it
      x-role: viewer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [old, new]
              properties:
                old: {$ref: "#/components/schemas/GivenSchema"}
                new: {$ref: "#/components/schemas/GivenSchema"}
                mode: {$ref: "#/components/schemas/Mode"}
                ignore: {enum: [case, naming], description: What may differ between a field's names}
            example:
              old: {stored: orders-value}
              new: {schema: "CREATE TABLE orders (id integer NOT NULL)", format: sql}
              mode: BACKWARD
      responses:
        "200":
          description: The report of weir compare, whatever its verdict
          content:
            application/json:
              schema:
                type: object
                required: [comparison, mode, compatible, compatibility, field_diffs, summary, warnings]
                properties:
                  comparison:
                    type: object
                    required: [source1, source2]
                    properties: {source1: &side {type: object, additionalProperties: true}, source2: *side}
                  mode: {$ref: "#/components/schemas/Mode"}
                  compatible: {type: boolean}
                  compatibility: &verdict
                    enum: [FULLY_COMPATIBLE, BACKWARD_COMPATIBLE, FORWARD_COMPATIBLE, INCOMPATIBLE]
                  wire_compatibility: *verdict
                  field_diffs:
                    type: array
                    items: {$ref: "#/components/schemas/FieldDiff"}
                  summary: {type: object, additionalProperties: {type: integer}}
                  recommendations: &texts {type: array, items: {type: string}}
                  witness: {description: A record that one side can write and the other cannot read}
                  witness_direction: {enum: [BACKWARD, FORWARD], description: BACKWARD if the old side writes it}
                  witness_kind: {enum: [UNREADABLE, MISREAD]}
                  witness_version: {type: integer}
                  warnings: {$ref: "#/components/schemas/Warnings"}
              example:
                comparison:
                  source1: {platform: kafka, subject: orders-value, version: 1}
                  source2: {platform: request, file: new, version: null}
                mode: BACKWARD
                compatible: false
                compatibility: FORWARD_COMPATIBLE
                field_diffs: [{field: id, change: TYPE_CHANGED, compatible: false, impact: BREAKING}]
                summary: {total_fields: 1, type_changed: 1, breaking_changes: 1}
                warnings: []
        default: *error

  /schema-ids/allocate:
    post:
      operationId: allocateId
      summary: Reserve ids, or get the id of a schema
      description: >-
        Without a schema it reserves ids, which POST /schemas takes as schemaId. With one it gives the
        id that equal content has, or 404; with a subject too, it adds the schema as POST /schemas does.
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - {$ref: "#/components/schemas/NewVersion"}
                - type: object
                  additionalProperties: false
                  properties:
                    count: {type: integer, minimum: 1, maximum: 1000, default: 1}
                    note: {type: string, maxLength: 1000}
            example: {count: 2, note: For the returns service}
      responses:
        "200": *version
        "201": &allocated {$ref: "#/components/responses/Allocated"}
        "202": *allocated
        "409": *refused
        default: *error

  /schema-ids/{id}:
    get:
      operationId: getId
      summary: The version that first held an id
      x-role: viewer
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, minimum: 1}, example: 10001}
        - name: context
          in: query
          description: Look first among the ids that were imported into this context
          schema: {type: string}
      responses: *versionRead

  /contracts:
    post:
      operationId: putContract
      summary: Add a contract, or replace the one of its id
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [contract]
              properties:
                contract: {type: [string, object], description: An ODCS file's text or its tree}
            example:
              contract: &customers |
                apiVersion: v3.1.0
                kind: DataContract
                id: main.silver.customers
                version: 1.0.0
                status: active
                schema:
                  - name: customers
                    properties:
                      - {name: id, logicalType: integer, required: true}
      responses:
        "200": &written {$ref: "#/components/responses/ContractWritten"}
        "201": *written
        "202": *written
        "409": *refused
        default: *error
    get:
      operationId: listContracts
      summary: The contracts
      x-role: viewer
      responses:
        "200":
          description: Each without its text
          content:
            application/json:
              schema:
                type: object
                required: [contracts]
                properties:
                  contracts: {type: array, items: {$ref: "#/components/schemas/ContractSummary"}}
              example:
                contracts:
                  - &contract
                    id: main.silver.customers
                    version: 1.0.0
                    status: active
                    path: contracts/main.silver.customers.odcs.yaml
        default: *error

  /contracts/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}, example: main.silver.customers}
    get:
      operationId: getContract
      summary: One contract, as Spark fetches it
      x-role: viewer
      responses:
        "200":
          description: The contract with its text
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/ContractSummary"}]
                required: [contract]
                properties:
                  contract: {type: string}
              example: {<<: *contract, contract: *customers}
        default: *error
    delete:
      operationId: withdrawContract
      summary: Remove a contract
      x-role: editor
      responses:
        "200": *written
        "202": *written
        "409": *refused
        default: *error

  /approvals:
    get:
      operationId: listApprovals
      summary: What a policy wants approved, on the branches that are not merged yet
      x-role: viewer
      parameters:
        - {name: branch, in: query, description: Only this one, schema: {type: string}}
      responses:
        "200":
          description: An entry for each version and contract
          content:
            application/json:
              schema:
                type: object
                required: [approvals]
                properties:
                  approvals: {type: array, items: {$ref: "#/components/schemas/Approval"}}
              example:
                approvals:
                  - &approval
                    branch: weir/payments-value-5f3a9c1e
                    commit: &commit 8c1f0a6d2b7e4f93a5d01c6e7b8a9f2034d5e6c7
                    item: payments-value@1
                    approved: false
                    stages:
                      - &stage
                        name: review
                        approvers: [steward]
                        needs: 1
                        approvedBy: []
                        message: The text to sign
        default: *error
    post:
      operationId: approve
      summary: Commit an approver's signature on the branch
      description: The signature is of a stage's message, by `ssh-keygen -Y sign -n weir-approval`.
      x-role: approver
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [branch, item, stage, signature]
              properties:
                branch: {type: string}
                item: {type: string}
                stage: {type: string}
                signature: {type: string}
            example:
              branch: weir/payments-value-5f3a9c1e
              item: payments-value@1
              stage: review
              signature: "-----BEGIN SSH SIGNATURE-----\nU1NIU0lH...\n-----END SSH SIGNATURE-----\n"
      responses:
        "201":
          description: The entry as it now stands
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Approval"}]
                required: [approver]
                properties:
                  approver: {type: string, description: Whose key it is}
              example:
                <<: *approval
                approved: true
                stages: [{<<: *stage, approvedBy: [steward]}]
                approver: steward
        default: *error

  /schemas/migrate:
    post:
      operationId: migrateSchemas
      summary: The statements, or the Spark projection, that turn one schema into another
      x-role: viewer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [old, new]
              properties:
                old: {$ref: "#/components/schemas/GivenSchema"}
                new: {$ref: "#/components/schemas/GivenSchema"}
                to: {enum: [sql, spark-sql, pyspark], default: sql}
                toDialect: {$ref: "#/components/schemas/Dialect"}
                table: {type: string}
                allowDataLoss: {type: boolean, default: false}
            example:
              old: {stored: orders-value}
              new: {schema: "CREATE TABLE orders (id bigint NOT NULL, note text)", format: sql}
              table: orders
      responses:
        "200":
          description: What weir migrate prints
          content:
            application/json:
              schema:
                type: object
                required: [code, warnings]
                properties:
                  code: {type: string}
                  warnings: {$ref: "#/components/schemas/Warnings"}
              example: {code: "ALTER TABLE \"orders\" ADD COLUMN \"note\" text;\n", warnings: []}
        default: *error

  /schemas/check:
    post:
      operationId: checkSchema
      summary: What POST /schemas would do with this body. Nothing is written
      x-role: viewer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/NewVersion"}, {required: [subject]}]
            example:
              subject: refunds-value
              schema: {type: record, name: Refund, fields: [{name: id, type: long}]}
      responses:
        "200":
          description: The outcome, good or bad. A schema that cannot be read is a 422
          content:
            application/json:
              schema:
                type: object
                required: [result, ruling, subject, context, version, schemaId, compatibilityMode, format, schemas]
                properties:
                  result: {enum: [committed, unchanged, proposed, refused]}
                  ruling: {$ref: "#/components/schemas/Ruling"}
                  subject: {type: string}
                  context: {type: string}
                  version: {type: [integer, "null"]}
                  schemaId: {type: [integer, "null"]}
                  compatibilityMode: {$ref: "#/components/schemas/Mode"}
                  format: {type: string}
                  schemas: &fieldTrees {type: array, items: {$ref: "#/components/schemas/FieldTree"}}
              example:
                result: committed
                ruling: &passed {passed: true, summary: {errors: 0, warnings: 0, exempted: 0}, findings: []}
                subject: refunds-value
                context: default
                version: 1
                schemaId: 10002
                compatibilityMode: BACKWARD
                format: avro
                schemas: [{name: Refund, fields: [{path: id, type: int64, nullable: false}]}]
        default: *error

  /schemas/{context}/{subject}/{version}/outline:
    get:
      operationId: outlineSchema
      summary: A version's fields with their personal data, and its history, contracts and regions
      x-role: viewer
      parameters:
        - {name: context, in: path, required: true, schema: {type: string}, example: default}
        - {name: subject, in: path, required: true, schema: {type: string}, example: orders-value}
        - {name: version, in: path, required: true, schema: {type: string}, example: latest}
      responses:
        "200":
          description: The outline
          content:
            application/json:
              schema:
                type: object
                required: [schemas, warnings, history, contracts, regions]
                properties:
                  schemas: *fieldTrees
                  warnings: {$ref: "#/components/schemas/Warnings"}
                  history:
                    description: The subject's versions, the newest first
                    type: array
                    items:
                      type: object
                      required: [version, schemaId, state, createdAt, createdBy, description, imported, breaking]
                      properties:
                        version: {type: integer}
                        schemaId: {type: integer}
                        state: {enum: [live, archived, deleted]}
                        createdAt: &maybeText {type: [string, "null"]}
                        createdBy: *maybeText
                        description: *maybeText
                        imported: {type: boolean}
                        breaking: {type: boolean}
                  contracts:
                    type: array
                    items:
                      type: object
                      required: [id, version, object, rules, columns, mismatches]
                      properties:
                        id: {type: string}
                        version: {type: string}
                        object: {type: string}
                        rules: {$ref: "#/components/schemas/ContractRules"}
                        columns:
                          type: array
                          items:
                            type: object
                            required: [path, protectedBy, rules]
                            properties:
                              path: {type: string}
                              protectedBy: *maybeText
                              rules: {$ref: "#/components/schemas/ContractRules"}
                        mismatches:
                          type: array
                          items:
                            type: object
                            required: [path, detail]
                            properties: {path: {type: string}, detail: {type: string}}
                  regions:
                    description: Where the deployment rules send it
                    type: object
                    required: [rule, names, error]
                    properties: {rule: *maybeText, names: *texts, error: *maybeText}
              example:
                schemas:
                  - name: Order
                    fields: [{path: email, type: string, nullable: true, pii: {kind: email, evidence: its name}}]
                warnings: []
                history:
                  - {version: 1, schemaId: 10001, state: live, createdAt: "2026-01-01T00:00:00Z",
                     createdBy: ci@example.com, description: null, imported: false, breaking: false}
                contracts: []
                regions: {rule: "*", names: [eu], error: null}
        default: *error

  /search:
    get:
      operationId: searchSubjects
      summary: Subjects by words in their names, tags, owners and fields
      x-role: viewer
      parameters:
        - name: q
          in: query
          description: "All words must occur, in any case. name:, tag:, owner: or field: before one says where"
          schema: {type: string}
          example: orders
        - {name: platform, in: query, schema: {type: string}}
        - {name: pii, in: query, description: Only those with personal data, schema: {type: boolean}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 50}}
      responses:
        "200":
          description: One page, the best matches first and then by name
          content:
            application/json:
              schema:
                type: object
                required: [total, platforms, indexing, results]
                properties:
                  total: {type: integer}
                  platforms:
                    description: Each of the store's, with its matches whatever the parameter platform says
                    type: array
                    items:
                      type: object
                      required: [name, count]
                      properties: {name: {type: string}, count: {type: integer}}
                  indexing:
                    description: Null unless the index is still behind the branch
                    type: [object, "null"]
                    required: [unread]
                    properties: {unread: {type: integer}}
                  results:
                    type: array
                    items:
                      type: object
                      required: [subject, context, platform, schemaType, version, schemaId, createdAt, description,
                                 owner, classification, tags, fields, piiFields, breaking, error, fieldsFound]
                      properties:
                        subject: {type: string}
                        context: {type: string}
                        platform: {type: string}
                        schemaType: {type: string}
                        version: {type: integer}
                        schemaId: {type: integer}
                        createdAt: *maybeText
                        description: *maybeText
                        owner: *maybeText
                        classification: *maybeText
                        tags: *texts
                        fields: {type: integer}
                        piiFields: {type: integer}
                        breaking: {type: boolean}
                        error: {<<: *maybeText, description: Why the version cannot be read}
                        fieldsFound: *texts
              example: {total: 0, platforms: [{name: kafka, count: 0}], indexing: null, results: []}
        default: *error

  /findings:
    get:
      operationId: listFindings
      summary: What the gate finds in the whole store
      x-role: viewer
      responses:
        "200":
          description: >-
            The report of weir check. While another request is long at judging, it is the last one,
            whose head is an earlier commit; before there is any, the status is 503.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Ruling"}
              example: *passed
        default: *error

  /proposals:
    get:
      operationId: listProposals
      summary: The unmerged branches that change the store, as the gate judges them
      x-role: viewer
      responses:
        "200":
          description: By the branch's name
          content:
            application/json:
              schema:
                type: object
                required: [proposals]
                properties:
                  proposals:
                    type: array
                    items:
                      type: object
                      required: [branch, commit, ruling]
                      properties:
                        branch: {type: string}
                        commit: {type: string}
                        ruling: {$ref: "#/components/schemas/Ruling"}
              example:
                proposals: [{branch: weir/payments-value-5f3a9c1e, commit: *commit, ruling: *passed}]
        default: *error

  /me:
    get:
      operationId: describeCaller
      summary: The caller, and the branch that is served
      x-role: viewer
      responses:
        "200":
          description: On a server without authentication the caller is a nameless admin
          content:
            application/json:
              schema:
                type: object
                required: [name, email, role, branch, commit, protected, stale]
                properties:
                  name: *maybeText
                  email: *maybeText
                  role: {enum: [viewer, editor, approver, admin]}
                  branch: {type: string}
                  commit: {type: string}
                  protected: {type: boolean}
                  stale: {type: boolean, description: The branch cannot be followed}
              example: {name: ci, email: null, role: editor, branch: main, commit: *commit, protected: false, stale: false}
        default: *error

  /registries:
    post:
      operationId: defineRegistry
      summary: Add a region or a source to weir.yaml
      description: Its host must be in server.sourceHosts, and its variables start with WEIR_SOURCE_.
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RegistryDefinition"}
            example:
              name: legacy
              kind: source
              url: ${WEIR_SOURCE_LEGACY_URL}
              user: weir
              password: ${WEIR_SOURCE_LEGACY_PASSWORD}
      responses:
        "200": &defined {$ref: "#/components/responses/RegistryWritten"}
        "201": *defined
        "202": *defined
        "409": *refused
        default: *error
    get:
      operationId: listRegistries
      summary: The regions and sources, without credentials and with no variable expanded
      x-role: viewer
      responses:
        "200":
          description: Regions first
          content:
            application/json:
              schema:
                type: object
                required: [registries]
                properties:
                  registries:
                    type: array
                    items:
                      type: object
                      required: [name, kind, url, context, ids]
                      properties:
                        name: {type: string}
                        kind: {enum: [region, source]}
                        url: {type: string}
                        context: &textOrNull {type: [string, "null"]}
                        ids: {enum: [weir, registry, null]}
              example:
                registries:
                  - {name: eu, kind: region, url: "https://eu.example.com", context: null, ids: weir}
        default: *error

  /registries/test:
    post:
      operationId: testRegistry
      summary: Try to read a registry
      description: Give only the name of one in weir.yaml, or a whole definition, under the same rules.
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RegistryDefinition"}
            example: {name: legacy}
      responses:
        "200":
          description: The outcome, good or bad
          content:
            application/json:
              schema:
                type: object
                required: [reachable, error, mode, compatibilityLevel, milliseconds]
                properties:
                  reachable: {type: boolean}
                  error: *textOrNull
                  mode: *textOrNull
                  compatibilityLevel: *textOrNull
                  milliseconds: {type: integer}
              example:
                {reachable: true, error: null, mode: READWRITE, compatibilityLevel: BACKWARD, milliseconds: 12}
        default: *error

  /deployment/deploy:
    post:
      operationId: deploy
      summary: Bring the regions, topics and tables up to the served branch
      x-role: admin
      parameters:
        - {name: dry_run, in: query, description: Only plan, schema: {type: boolean, default: false}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                regions: {<<: *texts, minItems: 1, description: By default all}
                dropColumns: {<<: *texts, description: The columns that Iceberg tables may lose}
            example: {regions: [eu]}
      responses:
        "200":
          description: The report of weir deploy. A region that failed is in it, with its error
          content:
            application/json:
              schema:
                type: object
                required: [dryRun, inSync, unrouted, regions, regionalIds]
                properties:
                  dryRun: {type: boolean}
                  inSync: {type: boolean}
                  unrouted: *texts
                  regions:
                    type: array
                    items:
                      allOf: [{$ref: "#/components/schemas/RegionStatus"}]
                      required: [schemas]
                      properties:
                        schemas:
                          type: array
                          items:
                            type: object
                            required: [subject, version, schemaId, state, deployed]
                            properties:
                              subject: {type: string}
                              version: {type: integer}
                              schemaId: {type: integer}
                              state: {enum: [in_sync, missing, extra, conflict]}
                              deployed: {type: boolean}
                              regionalVersion: &numberOrNull {type: [integer, "null"]}
                              regionalId: *numberOrNull
                              detail: *textOrNull
                  targets:
                    type: array
                    items:
                      type: object
                      required: [type, name, subject, version, state, deployed, changes, notes, ddl]
                      properties:
                        type: {enum: [iceberg_table, kafka_topic, snowflake_table]}
                        name: {type: string}
                        subject: {type: string}
                        version: {type: integer}
                        state: {enum: [in_sync, missing, conflict, manual, failed]}
                        deployed: {type: boolean}
                        changes: *texts
                        notes: *texts
                        ddl: *textOrNull
                  targetWrites:
                    description: The writes that record deployed tables and add topics' versions
                    type: array
                    items: {$ref: "#/components/schemas/Write"}
                  regionalIds:
                    description: The write that records the ids which regions chose, if any were new
                    oneOf:
                      - {type: "null"}
                      - {$ref: "#/components/schemas/Write"}
                      - type: object
                        required: [result, error]
                        properties: {result: {const: failed}, error: {type: string}}
              example:
                dryRun: false
                inSync: true
                unrouted: []
                regions:
                  - <<: &region
                      name: eu
                      status: in_sync
                      error: null
                      summary: {inSync: 1, missing: 0, extra: 0, conflict: 0, deployed: 0}
                    schemas:
                      - {subject: orders-value, version: 1, schemaId: 10001, state: in_sync, deployed: false}
                regionalIds: null
        default: *error

  /health/sync-status:
    get:
      operationId: syncStatus
      summary: How each region stands against the served branch, read now
      x-role: viewer
      responses:
        "200":
          description: Counts for each region
          content:
            application/json:
              schema:
                type: object
                required: [inSync, regions]
                properties:
                  inSync: {type: boolean}
                  regions: {type: array, items: {$ref: "#/components/schemas/RegionStatus"}}
              example: {inSync: true, regions: [*region]}
        default: *error

  /graph/summary:
    get:
      operationId: graphSummary
      summary: How many nodes and edges the graph has, what is amiss in it, and how its mirror is
      description: >-
        Each reply about the graph has the `commit` that it was built from, and is `stale` while a
        newer one is not ready. Until the first is, the status is 503.
      x-role: viewer
      responses:
        "200":
          description: The counts
          content:
            application/json:
              schema:
                allOf: [&graphAge {$ref: "#/components/schemas/GraphAge"}]
                required: [nodes, edges, pii, driftingLinks, warnings, error, neo4j]
                properties:
                  nodes: &graphCounts {type: object, additionalProperties: {type: integer}}
                  edges: *graphCounts
                  pii:
                    type: object
                    required: [schemas, untokenized, untagged]
                    additionalProperties: {type: integer}
                  driftingLinks: {type: integer}
                  warnings: {type: array, items: {type: string}}
                  error: {type: [string, "null"], description: Why a newer graph cannot be built}
                  neo4j: {$ref: "#/components/schemas/GraphMirror"}
              example:
                nodes: {Schema: 1, KafkaTopic: 1, Field: 1}
                edges: {DEPLOYED_TO: 1, HAS_FIELD: 1}
                pii: {schemas: 0, untokenized: 0, untagged: 0}
                driftingLinks: 0
                warnings: []
                error: null
                neo4j: null
                <<: &graphAgeExample {commit: 9daee777, stale: false}
        default: *error

  /graph/nodes:
    get:
      operationId: graphNodes
      summary: Nodes by a part of their name, without superseded versions
      x-role: viewer
      parameters:
        - {name: q, in: query, description: In any letter case, schema: {type: string}, example: orders}
        - name: label
          in: query
          description: By default any but Field
          schema: {$ref: "#/components/schemas/GraphLabel"}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, default: 100}}
      responses:
        "200":
          description: The first that match, and how many do
          content:
            application/json:
              schema:
                allOf: [*graphAge]
                required: [total, nodes]
                properties:
                  total: {type: integer}
                  nodes: {type: array, items: &graphBrief {$ref: "#/components/schemas/GraphBrief"}}
              example:
                <<: *graphAgeExample
                total: 1
                nodes:
                  - &ordersTopic {id: "topic:default:orders", label: KafkaTopic, name: orders, owner: sales}
        default: *error

  /graph/node:
    get:
      operationId: graphNode
      summary: One node, with its properties and its fields
      x-role: viewer
      parameters:
        - name: id
          in: query
          required: true
          description: A node's id, or a name as for /graph/lineage
          schema: {type: string}
          example: topic:default:orders
      responses:
        "200":
          description: The node
          content:
            application/json:
              schema:
                allOf: [*graphAge, &graphNode {$ref: "#/components/schemas/GraphNode"}]
                required: [fields]
                properties:
                  fields: {type: array, items: *graphNode}
              example: {<<: [*graphAgeExample, *ordersTopic], properties: {cluster: default}, fields: []}
        default: *error

  /graph/lineage:
    get:
      operationId: graphLineage
      summary: Where the data of a node, or of one of its fields, comes from and goes
      x-role: viewer
      parameters:
        - &graphSubject
          name: subject
          in: query
          description: "[:.context:]subject[@version], or the name of a table, topic, job or application"
          schema: {type: string}
          example: orders-value
        - &graphStart {name: node, in: query, description: An id in place of the subject, schema: {type: string}}
        - &graphField
          name: field
          in: query
          description: A path; only this field and those in it are followed
          schema: {type: string}
        - &graphDepth {name: depth, in: query, description: By default any, schema: {type: integer, minimum: 0}}
        - &graphColumns {name: columns, in: query, description: With Field nodes, schema: {type: boolean, default: false}}
        - &graphDiagram {name: diagram, in: query, description: Also as a diagram's text, schema: {enum: [mermaid, dot]}}
        - {name: direction, in: query, schema: {enum: [both, upstream, downstream], default: both}}
        - name: limit
          in: query
          description: Of nodes in each direction
          schema: {type: integer, minimum: 0, default: 1000}
      responses: &graphView
        "200":
          description: The nodes, and each edge among them that data flows over
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GraphView"}
              example:
                <<: *graphAgeExample
                nodes: [{<<: *ordersTopic, properties: {}, depth: 0, more: {upstream: 1, downstream: 0}}]
                edges: []
                truncated: false
        default: *error

  /graph/downstream:
    get:
      operationId: graphDownstream
      summary: What a change to a node, or to one of its fields, would reach
      x-role: viewer
      parameters:
        - *graphSubject
        - *graphStart
        - *graphField
        - *graphDepth
        - *graphColumns
        - *graphDiagram
        - {name: limit, in: query, schema: {type: integer, minimum: 0, default: 100000}}
      responses:
        "200":
          description: Each node comes after the one that it was reached from
          content:
            application/json:
              schema:
                allOf: [*graphAge]
                required: [start, impacted, counts, truncated]
                properties:
                  start: {type: array, items: {type: string}}
                  impacted:
                    type: array
                    items:
                      allOf: [*graphBrief]
                      required: [depth, via, certain]
                      properties:
                        depth: {type: integer}
                        via: {type: string, description: The id of the node before it}
                        certain:
                          type: boolean
                          description: False from a consumer on that does not say which fields it reads
                        columns: {type: array, items: {type: string}, description: Its own that are reached}
                  counts: *graphCounts
                  truncated: {type: boolean}
                  diagram: {type: string}
              example:
                <<: *graphAgeExample
                start: ["schema:default:orders-value@1"]
                impacted: [{<<: *ordersTopic, depth: 1, via: "schema:default:orders-value@1", certain: true}]
                counts: {KafkaTopic: 1}
                truncated: false
        default: *error

  /graph/feeds:
    get:
      operationId: graphFeeds
      summary: The tables that feed a topic, directly or not
      x-role: viewer
      parameters:
        - {name: topic, in: query, required: true, schema: {type: string}, example: orders}
        - *graphDiagram
      responses:
        "200":
          description: The tables
          content:
            application/json:
              schema:
                allOf: [*graphAge]
                required: [start, tables]
                properties:
                  start: {type: array, items: {type: string}}
                  tables:
                    type: array
                    items:
                      allOf: [*graphBrief]
                      required: [depth, via]
                      properties: {depth: {type: integer}, via: {type: string}}
                  diagram: {type: string}
              example: {<<: *graphAgeExample, start: ["topic:default:orders"], tables: []}
        default: *error

  /graph/path:
    get:
      operationId: graphPath
      summary: A shortest way that data takes, with its nodes in order; none if there is no way
      x-role: viewer
      parameters:
        - {name: from, in: query, required: true, schema: {type: string}, example: orders-value}
        - {name: to, in: query, required: true, schema: {type: string}, example: orders}
        - *graphDiagram
      responses: *graphView

  /graph/pii:
    get:
      operationId: graphPii
      summary: The schemas with personal data, and where it flows untokenized or untagged
      x-role: viewer
      responses:
        "200":
          description: What is known, and the consumers beyond which nothing is
          content:
            application/json:
              schema:
                allOf: [*graphAge]
                required: [schemas, exposures, untraced]
                properties:
                  schemas:
                    type: array
                    items:
                      allOf: [*graphBrief]
                      required: [fields]
                      properties:
                        fields:
                          type: array
                          items:
                            type: object
                            required: [name, tagged, protected]
                            properties: {name: {type: string}, tagged: {type: boolean}, protected: {type: boolean}}
                  exposures:
                    type: array
                    items:
                      allOf: [*graphBrief]
                      required: [origin, untokenized, untagged]
                      properties: {origin: *graphBrief, untokenized: {type: boolean}, untagged: {type: boolean}}
                  untraced:
                    type: array
                    items: {allOf: [*graphBrief], required: [reads], properties: {reads: *graphBrief}}
              example: {<<: *graphAgeExample, schemas: [], exposures: [], untraced: []}
        default: *error

  /graph/unused:
    get:
      operationId: graphUnused
      summary: The schemas whose last use is long ago, and apart from them those never observed
      x-role: viewer
      parameters:
        - {name: days, in: query, schema: {type: integer, minimum: 0, default: 90}}
      responses:
        "200":
          description: The longest unused first
          content:
            application/json:
              schema:
                allOf: [*graphAge]
                required: [days, unused, unobserved]
                properties:
                  days: {type: integer}
                  unused:
                    type: array
                    items:
                      allOf: [*graphBrief]
                      required: [subject, context, lastUsedAt, idleDays]
                      properties:
                        subject: {type: string}
                        context: {type: string}
                        lastUsedAt: {type: string}
                        idleDays: {type: integer}
                  unobserved:
                    type: array
                    items:
                      allOf: [*graphBrief]
                      required: [subject, context]
                      properties: {subject: {type: string}, context: {type: string}}
              example: {<<: *graphAgeExample, days: 90, unused: [], unobserved: []}
        default: *error

  /graph/drift:
    get:
      operationId: graphDrift
      summary: The linked schemas whose shapes differ, as the store has them
      x-role: viewer
      responses:
        "200":
          description: Those that drift, those that cannot be compared, and how many are in sync
          content:
            application/json:
              schema:
                allOf: [*graphAge]
                required: [drifted, unknown, inSync]
                properties:
                  drifted: &graphLinks {type: array, items: {$ref: "#/components/schemas/Drift"}}
                  unknown: *graphLinks
                  inSync: {type: integer}
              example: {<<: *graphAgeExample, drifted: [], unknown: [], inSync: 3}
        default: *error

  /graph/query:
    post:
      operationId: queryGraph
      summary: Run Cypher on the mirror in Neo4j, read-only and within limits of time and rows
      x-role: viewer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string}
                parameters: {type: object}
            example:
              query: "MATCH (s:Schema {subject: $subject}) RETURN s.version"
              parameters: {subject: orders-value}
      responses:
        "200":
          description: The rows. 422 if it is refused or too slow, and 502 if Neo4j fails
          content:
            application/json:
              schema:
                type: object
                required: [columns, rows, truncated]
                properties:
                  columns: {type: array, items: {type: string}}
                  rows: {type: array, items: {type: array}}
                  truncated: {type: boolean}
              example: {columns: [s.version], rows: [[1]], truncated: false}
        default: *error

  /graph/sync:
    post:
      operationId: syncGraph
      summary: Have the mirror in Neo4j brought up to date now
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                rebuild: {type: boolean, default: false, description: Write every node and edge}
            example: {rebuild: true}
      responses:
        "202":
          description: It has been asked for; /graph/summary tells when it is done
          content:
            application/json:
              schema:
                type: object
                required: [neo4j]
                properties:
                  neo4j: {$ref: "#/components/schemas/GraphMirror"}
              example:
                neo4j: {pending: true, commit: null, syncedAt: null, error: null, last: null}
        default: *error

  /source-types:
    get:
      operationId: listSourceTypes
      summary: The kinds of source, and the settings of each
      x-role: viewer
      responses:
        "200":
          description: Unity Catalog first
          content:
            application/json:
              schema:
                type: object
                required: [types]
                properties:
                  types: {type: array, items: {$ref: "#/components/schemas/SourceType"}}
              example:
                types:
                  - type: postgresql
                    title: PostgreSQL
                    platform: postgresql
                    settings: [{name: url, kind: url, help: "postgresql://host:5432/database", required: true}]
        default: *error

  /sources:
    post:
      operationId: defineSource
      summary: Add a source to weir.yaml
      description: Its hosts must be in server.sourceHosts, and its variables start with WEIR_SOURCE_.
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SourceDefinition"}
            example:
              name: lakehouse
              type: unity-catalog
              url: ${WEIR_SOURCE_LAKEHOUSE_URL}
              token: ${WEIR_SOURCE_LAKEHOUSE_TOKEN}
              schedule: "*/15 * * * *"
      responses:
        "200": *defined
        "201": *defined
        "202": *defined
        "409": *refused
        default: *error
    get:
      operationId: listSources
      summary: The sources, with no variable expanded
      x-role: viewer
      responses:
        "200":
          description: In the order of weir.yaml
          content:
            application/json:
              schema:
                type: object
                required: [sources]
                properties:
                  sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
              example: {sources: []}
        default: *error

  /sources/test:
    post:
      operationId: testSource
      summary: Try to read a source
      description: Give only the name of one in weir.yaml, or a whole definition, under the same rules.
      x-role: admin
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SourceDefinition"}
            example: {name: lakehouse}
      responses:
        "200":
          description: The outcome, good or bad
          content:
            application/json:
              schema:
                type: object
                required: [reachable, error, children, milliseconds]
                properties:
                  reachable: {type: boolean}
                  error: *textOrNull
                  children: &names {type: array, items: {type: string}}
                  milliseconds: {type: integer}
              example: {reachable: true, error: null, children: [main], milliseconds: 80}
        default: *error

  /sources/{name}/children:
    get:
      operationId: browseSource
      summary: A source's catalogs, or what is directly below one of its paths
      x-role: viewer
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, example: lakehouse}
        - {name: parent, in: query, schema: {type: string}}
      responses:
        "200":
          description: By name; none below a table, or in a registry
          content:
            application/json:
              schema:
                type: object
                required: [children]
                properties:
                  children:
                    type: array
                    items:
                      type: object
                      required: [name, path]
                      properties:
                        name: {type: string}
                        path: {type: string, description: For parent and for include}
              example: {children: [{name: main, path: main}]}
        default: *error

  /sources/{name}/preview:
    post:
      operationId: previewSource
      summary: What a scan would commit
      x-role: editor
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, example: lakehouse}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                include: *names
            example: {include: [main.sales]}
      responses:
        "200": {$ref: "#/components/responses/Discovery"}
        default: *error

  /unity-catalog/catalogs:
    get:
      operationId: listUnityCatalogs
      summary: The catalogs of Unity Catalog
      x-role: viewer
      parameters:
        - &whichUnity {name: source, in: query, schema: {type: string}, description: Needed only if there are several}
      responses:
        "200":
          description: By name
          content:
            application/json:
              schema:
                type: object
                required: [source, catalogs]
                properties:
                  source: {type: string}
                  catalogs:
                    type: array
                    items: {type: object, required: [name], properties: {name: {type: string}}}
              example: {source: lakehouse, catalogs: [{name: main}]}
        default: *error

  /unity-catalog/tables:
    get:
      operationId: listUnityTables
      summary: The tables of a catalog, or of one of its schemas
      x-role: viewer
      parameters:
        - *whichUnity
        - {name: catalog, in: query, schema: {type: string}, required: true, example: main}
        - {name: schema, in: query, schema: {type: string}}
      responses:
        "200":
          description: By schema and name
          content:
            application/json:
              schema:
                type: object
                required: [source, tables]
                properties:
                  source: {type: string}
                  tables:
                    type: array
                    items:
                      type: object
                      required: [name, catalog, schema, fullName]
                      properties:
                        name: {type: string}
                        catalog: {type: string}
                        schema: {type: string}
                        fullName: {type: string}
              example:
                source: lakehouse
                tables: [{name: orders, catalog: main, schema: sales, fullName: main.sales.orders}]
        default: *error

  /unity-catalog/import:
    post:
      operationId: importFromUnity
      summary: Start an import of all of Unity Catalog, or of a catalog, a schema or some tables
      description: With dryRun it answers 200 with what the job would commit.
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                source: {type: string}
                catalog: {type: string}
                schema: {type: string}
                tables: *names
                include: *names
                dryRun: {type: boolean}
            example: {catalog: main, schema: sales}
      responses:
        "200": {$ref: "#/components/responses/Discovery"}
        "202": {$ref: "#/components/responses/Job"}
        default: *error

  /unity-catalog/sync:
    post:
      operationId: syncUnity
      summary: Bring Unity Catalog and the served branch together, in both directions
      description: Without dryRun it needs the role admin, and answers 409 while another sync runs.
      x-role: editor
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                source: {type: string, description: Its name; needed if there are several}
                dryRun: {type: boolean, description: Only plan}
                direction: {enum: [both, pull, push]}
                prefer: {enum: [git, source], description: Who wins where both have changed}
                allowDrop: {type: boolean}
                include: *names
            example: {source: lakehouse, dryRun: true}
      responses:
        "200":
          description: The report of weir sync. A table that failed or is in conflict is in it
          content:
            application/json:
              schema:
                type: object
                required: [source, dryRun, settled, commit, branch, summary, tables, warnings]
                properties:
                  source: {type: string}
                  dryRun: {type: boolean}
                  settled: {type: boolean, description: Whether no table waits for someone}
                  commit: *textOrNull
                  branch: *textOrNull
                  summary: {type: object, additionalProperties: {type: integer}}
                  tables:
                    type: array
                    items:
                      type: object
                      required: [table, outcome, version, detail, statements]
                      properties:
                        table: {type: string}
                        outcome:
                          enum: [pulled, created, altered, dropped, matched, skipped, held, manual, conflict, failed]
                        version: *numberOrNull
                        detail: *textOrNull
                        statements: *names
                  warnings: *names
              example:
                source: lakehouse
                dryRun: true
                settled: true
                commit: null
                branch: null
                summary: {altered: 1, unchanged: 40}
                tables:
                  - table: main.sales.orders
                    outcome: altered
                    version: null
                    detail: null
                    statements: ["ALTER TABLE `main`.`sales`.`orders` ADD COLUMN `note` STRING AFTER `id`"]
                warnings: []
        default: *error

  /discovery/scan:
    post:
      operationId: startScan
      summary: Start a job for one source, for those of a platform, or for all
      x-role: editor
      parameters:
        - {name: platform, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                mode: {enum: [full, incremental], default: full}
                include: *names
            example: {mode: incremental}
      responses:
        "202":
          description: A job that was already waiting is not added again
          content:
            application/json:
              schema:
                type: object
                required: [job_id, jobs]
                properties:
                  job_id: {type: [integer, "null"], description: Null if there are several}
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
              example: {job_id: null, jobs: []}
        default: *error

  /discovery/status/{job_id}:
    get:
      operationId: getJob
      summary: A job's status, progress and errors
      x-role: viewer
      parameters:
        - {name: job_id, in: path, required: true, schema: {type: integer}, example: 1}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: *error

  /discovery/jobs:
    get:
      operationId: listJobs
      summary: The latest jobs
      x-role: viewer
      parameters:
        - {name: source, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        "200":
          description: The newest first, without objects, errors and warnings
          content:
            application/json:
              schema:
                type: object
                required: [jobs]
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
              example: {jobs: []}
        default: *error

  /discovery/events:
    post:
      operationId: takeEvent
      summary: Rescan the tables or schemas that an event names
      description: It takes no token, but a signature made with the source's eventSecret.
      x-role: none
      parameters:
        - {name: Weir-Timestamp, in: header, required: true, schema: {type: integer}}
        - {name: Weir-Signature, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [source, subjects]
              properties:
                source: {type: string}
                subjects: *names
            example: {source: lakehouse, subjects: [main.sales.orders]}
      responses:
        "202": {$ref: "#/components/responses/Job"}
        default: *error

  /schemas/drift-report:
    get:
      operationId: reportDrift
      summary: Read the sources now, and compare them with Git and linked schemas with each other
      x-role: viewer
      parameters:
        - {name: source, in: query, schema: {type: string}}
      responses:
        "200":
          description: The report of weir drift, and the drifts that the server has noted
          content:
            application/json:
              schema:
                type: object
                required: [status, sources, drifts, links, history]
                properties:
                  status: &driftStatus {enum: [in_sync, drifted, unknown]}
                  sources:
                    type: array
                    items:
                      type: object
                      required: [name, status, error, compared, drifted]
                      properties:
                        name: {type: string}
                        status: *driftStatus
                        error: *textOrNull
                        compared: {type: integer}
                        drifted: {type: integer}
                  drifts: {type: array, items: {$ref: "#/components/schemas/Drift"}}
                  links: {type: array, items: {$ref: "#/components/schemas/Drift"}}
                  history: {type: array, items: {$ref: "#/components/schemas/NotedDrift"}}
              example:
                status: unknown
                sources: [{name: lakehouse, status: unknown, error: HTTP 503, compared: 0, drifted: 0}]
                drifts: []
                links: []
                history: []
        default: *error

  /alerts:
    get:
      operationId: listAlerts
      summary: The alerts about drift, and the drifts that the server has noted
      x-role: viewer
      parameters:
        - {name: limit, in: query, schema: {type: integer}}
      responses:
        "200":
          description: The newest first, but open drifts before the others
          content:
            application/json:
              schema:
                type: object
                required: [alerts, drifts]
                properties:
                  alerts: {type: array, items: {$ref: "#/components/schemas/Alert"}}
                  drifts: {type: array, items: {$ref: "#/components/schemas/NotedDrift"}}
              example: {alerts: [], drifts: []}
        default: *error

  /lineage:
    post:
      operationId: postLineageEvent
      summary: Take an OpenLineage event
      description: Its keys are OpenLineage's, and any others are passed over. It may be gzipped.
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LineageEvent"}
            example: &lineageEvent
              eventType: COMPLETE
              eventTime: "2026-03-01T08:30:00Z"
              producer: https://example.com/scheduler
              schemaURL: https://openlineage.io/spec/2-0-2/OpenLineage.json
              run: {runId: 0195511c-7a00-7c3e-9d1b-5f6a2b8c4d10}
              job: {namespace: etl, name: load_orders}
              inputs: [{namespace: "kafka://broker:9092", name: orders}]
              outputs: [{namespace: "unitycatalog://uc.example.com", name: main.bronze.orders}]
      responses: &recorded
        "200":
          description: How much of it was recorded. A write or a break that is known already is not
          content:
            application/json:
              schema: {type: object, required: [recorded], properties: {recorded: {type: integer}}}
              example: {recorded: 1}
        default: *error

  /lineage/batch:
    post:
      operationId: postLineageBatch
      summary: Take several OpenLineage events, each by itself
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: array, items: {$ref: "#/components/schemas/LineageEvent"}}
            example: [*lineageEvent]
      responses:
        "200":
          description: OpenLineage's own reply
          content:
            application/json:
              schema:
                type: object
                required: [status, summary, failed_events]
                properties:
                  status: {enum: [success, partial_success]}
                  summary:
                    type: object
                    required: [received, successful, failed, retriable, non_retriable]
                    additionalProperties: {type: integer}
                  failed_events:
                    type: array
                    items:
                      type: object
                      required: [index, reason, retriable]
                      properties:
                        index: {type: integer}
                        reason: {type: string}
                        retriable: {type: boolean}
              example:
                status: success
                summary: {received: 1, successful: 1, failed: 0, retriable: 0, non_retriable: 0}
                failed_events: []
        default: *error

  /lineage/declared:
    post:
      operationId: declareFlow
      summary: Commit what an application or a job reads and writes, in place of what it declared
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Flow"}
            example: &billingFlow
              name: billing
              kind: application
              owner: payments
              inputs: [{topic: orders, fields: [id]}]
      responses:
        "200": &flowWritten
          description: 200 unchanged or removed, 201 committed, 202 proposed
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Write"}]
                required: [name]
                properties: {name: {type: string}}
              example:
                name: billing
                result: committed
                commit: *commit
                branch: main
                ruling: {passed: true, summary: {errors: 0, warnings: 0, exempted: 0}, findings: []}
        "201": *flowWritten
        "202": *flowWritten
        "409": *refused
        default: *error
    get:
      operationId: listDeclaredFlows
      summary: The flows of lineage.json
      x-role: viewer
      responses:
        "200":
          description: By name
          content:
            application/json:
              schema:
                type: object
                required: [flows]
                properties:
                  flows: {type: array, items: {$ref: "#/components/schemas/Flow"}}
              example: {flows: [*billingFlow]}
        default: *error

  /lineage/declared/{name}:
    delete:
      operationId: withdrawFlow
      summary: Take a flow out of lineage.json
      x-role: editor
      parameters:
        - &flowName {name: name, in: path, required: true, schema: {type: string}, example: billing}
      responses:
        "200": *flowWritten
        "202": *flowWritten
        "409": *refused
        default: *error

  /usage:
    post:
      operationId: postUsage
      summary: Say that subjects were used
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [subject]
              properties:
                subject:
                  type: [string, array]
                  items: {type: string}
                  description: "[:.context:]subject, or several"
                usedAt: {type: string, format: date-time, description: By default now}
                application: {type: string, description: It becomes an observed flow}
                access: {enum: [read, write], default: read}
            example: {subject: orders-value, application: billing}
      responses: *recorded

  /lineage/observed:
    get:
      operationId: listObservedFlows
      summary: The flows of OpenLineage events, governed writes and posts to /usage
      x-role: viewer
      responses:
        "200":
          description: By name. The revision changes when they do
          content:
            application/json:
              schema:
                type: object
                required: [revision, flows]
                properties:
                  revision: {type: integer}
                  flows: {type: array, items: {$ref: "#/components/schemas/Flow"}}
              example: {revision: 7, flows: [*billingFlow]}
        default: *error

  /lineage/observed/{name}:
    delete:
      operationId: forgetFlow
      summary: Forget a job that has been shut down. Its next event brings it back
      x-role: admin
      parameters: [*flowName]
      responses:
        "200":
          description: It is forgotten
          content:
            application/json:
              schema: {type: object, required: [name], properties: {name: {type: string}}}
              example: {name: billing}
        default: *error

  /writes:
    post:
      operationId: postWrite
      summary: Take the Spark extension's report of a governed write
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/WriteReport"}]
              properties:
                location: {type: string, description: The path of the table's files}
            example: &governedWrite
              writeId: 5d1f0c7e-3b52-4c8a-9a41-0e6f7d2b9c13
              table: main.silver.customers
              operation: MERGE
              outcome: committed
              startedAt: "2026-03-01T08:30:00.000Z"
              contract: main.silver.customers
              contractVersion: 1.0.0
              application: nightly
              user: etl
              deltaVersion: 42
              durationMs: 8100
              rowsChecked: 1000
              rowsFailed: 3
              rowsQuarantined: 3
              message: null
              rules: [{rule: pattern, column: ssn, failed: 3, action: quarantine}]
              inputs: [{table: main.bronze.customers, fields: [id, ssn]}]
              columns: [{to: ssn, input: main.bronze.customers, from: ssn, protection: tokenized}]
      responses: *recorded
    get:
      operationId: listWrites
      summary: Governed writes, the latest first
      x-role: viewer
      parameters:
        - {name: table, in: query, description: A glob, schema: {type: string}}
        - {name: outcome, in: query, schema: {$ref: "#/components/schemas/WriteOutcome"}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 100}}
      responses:
        "200":
          description: One page, and how many writes match in all
          content:
            application/json:
              schema:
                type: object
                required: [total, writes]
                properties:
                  total: {type: integer}
                  writes: {type: array, items: {$ref: "#/components/schemas/GovernedWrite"}}
              example: {total: 1, writes: [*governedWrite]}
        default: *error

  /analytics:
    get:
      operationId: getAnalytics
      summary: The report of weir stats
      x-role: viewer
      parameters:
        - name: days
          in: query
          description: How far to look back, with today
          schema: {type: integer, minimum: 1, maximum: 400, default: 30}
        - name: unused_days
          in: query
          description: After how many a subject is dead
          schema: {type: integer, minimum: 0, maximum: 36500, default: 90}
        - name: limit
          in: query
          description: The length of each ranking
          schema: {type: integer, minimum: 0, maximum: 1000, default: 10}
        - {name: table, in: query, description: A glob of the tables in quality, schema: {type: string}}
      responses:
        "200":
          description: The figures. Days are in UTC
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Analytics"}
              example:
                commit: *commit
                from: "2026-03-01"
                to: "2026-03-01"
                totals: {subjects: 1, versions: 1, contracts: 0, flows: 1}
                platforms: [{platform: kafka, subjects: 1, versions: 1}]
                evolution:
                  newSubjects: 1
                  newVersions: 0
                  perWeek: 0
                  days: [{day: "2026-03-01", newSubjects: 1, newVersions: 0}]
                  subjects: []
                breaks:
                  total: 1
                  perWeek: 7
                  <<: &oneBreak {imported: 0, api: 0, registry: 1, gate: 0}
                  days: [{<<: *oneBreak, day: "2026-03-01"}]
                  subjects: [{subject: orders-value, breaks: 1}]
                usage: {unusedDays: 90, used: 0, dead: 0, neverObserved: 1, deadSubjects: [], mostUsed: []}
                coverage:
                  tables: 0
                  schemas: {tables: 0, percent: null, missing: []}
                  contracts: {tables: 0, percent: null, missing: []}
                producers: []
                consumers: [{name: billing, kind: application, type: null, owner: payments, datasets: 1}]
                quality: []
        default: *error

  /analytics/reports:
    post:
      operationId: postGateReport
      summary: Count the breaks in a report of weir check
      x-role: editor
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Ruling"}
            example:
              passed: false
              summary: {errors: 1, warnings: 0, exempted: 0}
              findings:
                - rule: incompatible
                  severity: error
                  subject: orders-value
                  field: id
                  message: It breaks BACKWARD against v1.
      responses: *recorded

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: An API token or an OIDC JWT}
    basic: {type: http, scheme: basic, description: The same as the password; the user is not read}

  responses:
    Discovery:
      description: What a scan would commit
      content:
        application/json:
          schema:
            type: object
            required: [source, summary, objects, warnings]
            properties:
              source: {type: string}
              summary: {$ref: "#/components/schemas/DiscoverySummary"}
              objects: {type: array, items: {$ref: "#/components/schemas/Discovered"}}
              warnings: *names
          example:
            source: lakehouse
            summary: {added: 0, changed: 0, updated: 0, dropped: 0, ahead: 0, conflict: 0, failed: 0, unchanged: 9, breaking: 0}
            objects: []
            warnings: []
    Job:
      description: The job
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Job"}
          example:
            job_id: 1
            source: lakehouse
            mode: full
            trigger: api
            status: running
            error: null
            include: []
            subjects: []
            createdAt: "2026-01-05T09:00:00Z"
            startedAt: "2026-01-05T09:00:00Z"
            finishedAt: null
            progress: {done: 120, expected: 400}
            commit: null
            branch: null
            summary: null
    Error:
      description: >-
        400 malformed, 401 no valid token, 403 not allowed, 404 not found, 409 forbidden by the
        store's state, 413 beyond a limit, 422 invalid, 429 too many requests, 5xx the server failed
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
          example: {error_code: 403, message: "this needs the role editor, and reports has viewer"}
    Refused:
      description: Nothing was written. If the gate or the subject's mode refused it, there is a ruling
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Error"}]
            dependentSchemas:
              result: {$ref: "#/components/schemas/Write"}
          example:
            error_code: 409
            message: "incompatible: id: It breaks BACKWARD against v1."
            result: refused
            commit: null
            branch: null
            ruling:
              passed: false
              summary: {errors: 1, warnings: 0, exempted: 0}
              findings:
                - {rule: incompatible, severity: error, field: id, message: It breaks BACKWARD against v1.}
    Version:
      description: The report of weir show
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/VersionSummary"}]
            required: [path, schema]
            properties:
              path: {type: string}
              schema: {type: string}
              createdBy: {type: string}
              createdAt: *textOrNull
              description: *textOrNull
              tags: *texts
              references:
                type: array
                items:
                  type: object
                  required: [name, subject, version]
                  properties: {name: {type: string}, subject: {type: string}, version: {type: integer}}
              sourceInfo: {type: object, additionalProperties: true}
              governance:
                type: object
                properties:
                  owner: *textOrNull
                  classification: *textOrNull
                  piiFields: *texts
                  retentionDays: *numberOrNull
          example:
            <<: *summary
            path: SCHEMASTORE/kafka/default/orders-value/v1/schema.avsc
            schema: '{"type":"record","name":"Order","fields":[{"name":"id","type":"long"}]}'
    VersionWritten:
      description: 200 unchanged, 201 committed, 202 proposed. A proposal's id is final once it is merged
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Write"}]
            required: [subject, context, version, schemaId, compatibilityMode]
            properties:
              subject: {type: string}
              context: {type: string}
              version: {type: integer}
              schemaId: {type: integer}
              compatibilityMode: {$ref: "#/components/schemas/Mode"}
          example:
            <<: &committed
              result: committed
              commit: *commit
              branch: main
              ruling: {passed: true, summary: {errors: 0, warnings: 0, exempted: 0}, findings: []}
            subject: orders-value
            context: default
            version: 1
            schemaId: 10001
            compatibilityMode: BACKWARD
    Allocated:
      description: 201 committed, 202 proposed. Proposed ids are final once they are merged
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Write"}]
            required: [schemaId]
            properties:
              schemaId: {type: integer, description: The schema's or else the first that is reserved}
              reserved: {type: array, items: {type: integer}}
          example: {<<: *committed, schemaId: 10002, reserved: [10002, 10003]}
    ContractWritten:
      description: 200 unchanged or removed, 201 committed, 202 proposed
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Write"}]
            required: [id]
            properties: {id: {type: string}}
          example: {<<: *committed, id: main.silver.customers}
    RegistryWritten:
      description: 200 unchanged, 201 committed, 202 proposed
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/Write"}]
            required: [name]
            properties: {name: {type: string}}
          example: {<<: *committed, name: legacy}

  schemas:
    SourceType:
      type: object
      required: [type, title, platform, settings]
      properties:
        type: {type: string}
        title: {type: string}
        platform: {type: string}
        settings:
          type: array
          items:
            type: object
            required: [name, kind, help, required]
            properties:
              name: {type: string}
              kind: {enum: [text, url, secret, path, count, flag]}
              help: {type: string}
              required: {type: boolean}
    SourceDefinition:
      type: object
      description: An entry of sources in weir.yaml, with its type's settings
      additionalProperties: true
      required: [name]
      properties:
        name: {type: string}
        type: {type: string}
        context: {type: string}
        include: *names
        exclude: *names
        schedule: {type: string}
        fullSchedule: {type: string}
        eventSecret: {type: string}
        onChange: {enum: [commit, alert]}
    Source:
      type: object
      required: [name, type, platform, context, settings, include, exclude, schedule, fullSchedule, takesEvents, onChange, lastJob]
      properties:
        name: {type: string}
        type: {type: string}
        platform: {type: string}
        context: {type: string}
        settings: {type: object, additionalProperties: {type: string}}
        include: *names
        exclude: *names
        schedule: *textOrNull
        fullSchedule: *textOrNull
        takesEvents: {type: boolean}
        onChange: {enum: [commit, alert]}
        lastJob: {oneOf: [{$ref: "#/components/schemas/Job"}, {type: "null"}]}
    DiscoverySummary:
      type: object
      required: [added, changed, updated, dropped, ahead, conflict, failed, unchanged, breaking]
      properties:
        added: {type: integer}
        changed: {type: integer}
        updated: {type: integer}
        dropped: {type: integer}
        ahead: {type: integer}
        conflict: {type: integer}
        failed: {type: integer}
        unchanged: {type: integer}
        breaking: {type: integer}
    Discovered:
      type: object
      required: [subject, outcome, version, changes, breakingChanges, detail]
      properties:
        subject: {type: string}
        outcome: {enum: [added, changed, updated, dropped, ahead, conflict, failed]}
        version: {type: [integer, "null"]}
        changes:
          type: array
          items:
            type: object
            required: [field, change, before, after]
            properties:
              field: {type: string}
              change: {type: string}
              before: *textOrNull
              after: *textOrNull
        breakingChanges:
          type: array
          items:
            type: object
            required: [rule, field, detail]
            properties:
              rule: {type: string}
              field: {type: string}
              detail: {type: string}
        detail: *textOrNull
    Job:
      type: object
      required: [job_id, source, mode, trigger, status, error, include, subjects, createdAt, startedAt, finishedAt, progress, commit, branch, summary]
      properties:
        job_id: {type: integer}
        source: {type: string}
        mode: {enum: [full, incremental]}
        trigger: {enum: [schedule, api, event]}
        status: {enum: [queued, running, succeeded, partial, failed]}
        error: *textOrNull
        include: *names
        subjects: *names
        createdAt: {type: string}
        startedAt: *textOrNull
        finishedAt: *textOrNull
        progress: {type: object, required: [done, expected], properties: {done: {type: integer}, expected: {type: integer}}}
        commit: *textOrNull
        branch: *textOrNull
        summary: {oneOf: [{$ref: "#/components/schemas/DiscoverySummary"}, {type: "null"}]}
        objects: {type: array, items: {$ref: "#/components/schemas/Discovered"}}
        errors:
          type: array
          items:
            type: object
            required: [subject, message]
            properties:
              subject: {type: string}
              message: {type: string}
        warnings: *names
    Drift:
      type: object
      description: Of a subject against Git in its source, or against the subject that it follows
      required: [subject, source, follows, status, breaking, detail, fields, mend, statements]
      properties:
        subject: {type: string}
        source: *textOrNull
        follows: *textOrNull
        status: *driftStatus
        breaking: {type: boolean}
        detail: *textOrNull
        fields:
          type: array
          items:
            type: object
            required: [field, change, expected, actual, mend]
            properties:
              field: {type: string}
              change: {type: string}
              expected: *textOrNull
              actual: *textOrNull
              mend: {type: string}
        mend: *textOrNull
        statements: *textOrNull
    NotedDrift:
      type: object
      allOf: [{$ref: "#/components/schemas/Drift"}]
      required: [id, state, openedAt, closedAt]
      properties:
        id: {type: integer}
        state: {enum: [open, recorded, resolved, superseded]}
        openedAt: {type: string}
        closedAt: *textOrNull
    Alert:
      type: object
      required: [id, kind, title, channel, status, attempts, error, createdAt, sentAt, findings]
      properties:
        id: {type: integer}
        kind: {enum: [drift, drift_resolved]}
        title: {type: string}
        channel: {type: string}
        status: {enum: [pending, sent, failed]}
        attempts: {type: integer}
        error: *textOrNull
        createdAt: {type: string}
        sentAt: *textOrNull
        findings:
          type: array
          items:
            type: object
            required: [rule, severity, subject, field, message]
            properties:
              rule: {type: string}
              severity: {enum: [error, warning]}
              subject: *textOrNull
              field: *textOrNull
              message: {type: string}
    Error:
      type: object
      required: [error_code, message]
      properties:
        error_code: {type: integer}
        message: {type: string}
    Mode:
      enum: [NONE, BACKWARD, BACKWARD_TRANSITIVE, FORWARD, FORWARD_TRANSITIVE, FULL, FULL_TRANSITIVE]
    Dialect:
      enum: [postgresql, mysql, snowflake, bigquery, redshift, spark, hive]
    SchemaText:
      type: object
      properties:
        schema: {type: [string, object, array], description: A schema's text or its JSON tree}
        format: {type: string, description: As for --from; by default detected}
        references:
          description: All that the schema may refer to. No file or URL is ever read
          type: array
          items:
            type: object
            required: [name, subject]
            properties:
              name: {type: string, description: "As the schema writes it: an import, a URI, a full name"}
              subject: {type: string, description: "[:.context:]subject"}
              version: {type: integer, minimum: 1, description: By default the latest}
    GivenSchema:
      allOf: [{$ref: "#/components/schemas/SchemaText"}]
      oneOf: [{required: [schema]}, {required: [stored]}]
      properties:
        stored: {type: string, description: "[:.context:]subject[@version]"}
        dialect: {$ref: "#/components/schemas/Dialect"}
        name: {type: string, description: One table or type of many}
    NewVersion:
      allOf: [{$ref: "#/components/schemas/SchemaText"}]
      required: [schema]
      properties:
        subject: {type: string, description: "[:.context:]subject"}
        compatibilityMode: {$ref: "#/components/schemas/Mode"}
        schemaId: {type: integer, description: One that is reserved}
        description: {type: string}
        tags: *texts
        governance:
          type: object
          properties:
            owner: {type: string}
            classification: {type: string}
            piiFields: *texts
            retentionDays: {type: integer, minimum: 0}
    VersionSummary:
      type: object
      required: [subject, context, platform, schemaType, compatibilityMode, version, schemaId, versions]
      properties:
        subject: {type: string}
        context: {type: string}
        platform: {type: string}
        schemaType: {type: string}
        compatibilityMode: {$ref: "#/components/schemas/Mode"}
        version: {type: integer}
        schemaId: {type: integer}
        versions: {type: array, items: {type: integer}}
    Warnings:
      type: array
      items:
        type: object
        required: [source, rule, path, detail]
        properties: {source: {type: string}, rule: {type: string}, path: {type: string}, detail: {type: string}}
    Write:
      type: object
      required: [result, commit, branch, ruling]
      properties:
        result: {enum: [committed, unchanged, proposed, refused]}
        commit: *textOrNull
        branch: *textOrNull
        ruling: {$ref: "#/components/schemas/Ruling"}
    GraphAge:
      type: object
      required: [commit, stale]
      properties:
        commit: {type: [string, "null"]}
        stale: {type: boolean}
    GraphLabel:
      enum: [Schema, Table, KafkaTopic, Transformation, Api, Application, Region, Field]
    GraphBrief:
      type: object
      required: [id, label, name, owner]
      properties:
        id: {type: string}
        label: {$ref: "#/components/schemas/GraphLabel"}
        name: {type: string, description: A field's is its path}
        owner: {type: [string, "null"]}
        holder: {type: string, description: The id of a field's schema or dataset}
        holderName: {type: string}
    GraphNode:
      allOf: [*graphBrief]
      required: [properties]
      properties:
        properties: {type: object, additionalProperties: true, description: As Neo4j has them}
    GraphView:
      allOf: [*graphAge]
      required: [nodes, edges, truncated]
      properties:
        nodes:
          type: array
          items:
            allOf: [*graphNode]
            required: [depth, more]
            properties:
              depth: {type: integer, description: Negative upstream}
              more:
                type: object
                description: How many of its neighbours are not among the nodes
                required: [upstream, downstream]
                properties: {upstream: {type: integer}, downstream: {type: integer}}
        edges:
          type: array
          items:
            type: object
            description: Data goes from source to target, whichever way its type reads
            required: [source, target, type, assumed]
            properties:
              source: {type: string}
              target: {type: string}
              type: {type: string}
              assumed: {type: boolean, description: Nothing says which fields pass}
              carries: {enum: [values, masked, tokens, nothing]}
        truncated: {type: boolean}
        diagram: {type: string}
    GraphMirror:
      type: [object, "null"]
      description: Null without Neo4j
      required: [pending, commit, syncedAt, error, last]
      properties:
        pending: {type: boolean}
        commit: {type: [string, "null"]}
        syncedAt: {type: [string, "null"]}
        error: {type: [string, "null"]}
        last: {type: [object, "null"], additionalProperties: {type: integer}}
    Ruling:
      description: The report of weir check
      type: object
      required: [passed, summary, findings]
      properties:
        passed: {type: boolean}
        summary: {type: object, additionalProperties: {type: integer}}
        findings:
          type: array
          items:
            type: object
            required: [rule, severity, message]
            properties:
              rule: {type: string}
              severity: {enum: [error, warning]}
              file: *textOrNull
              line: *numberOrNull
              subject: *textOrNull
              version: *numberOrNull
              field: *textOrNull
              message: {type: string}
              exemption: *textOrNull
        proposals:
          description: Each new version and changed contract
          type: array
          items:
            type: object
            required: [subject, version, previous_version, file, diff]
            properties:
              subject: *textOrNull
              version: *numberOrNull
              previous_version: *numberOrNull
              file: *textOrNull
              diff: {type: string}
        rules:
          type: array
          items: {type: object, required: [id, summary], properties: {id: {type: string}, summary: {type: string}}}
    FieldDiff:
      type: object
      required: [field, change, compatible, impact]
      properties:
        field: {type: string}
        change: {type: string}
        compatible: {type: boolean}
        impact: {enum: [NONE, LOW, MEDIUM, BREAKING]}
        detail: {type: string}
        recommendation: {type: string}
        source1_field: *textOrNull
        source2_field: *textOrNull
        source1_type: *textOrNull
        source2_type: *textOrNull
        source1_nullable: {type: [boolean, "null"]}
        source2_nullable: {type: [boolean, "null"]}
    FieldTree:
      description: One table or type, as weir inspect reports it
      type: object
      required: [name, fields]
      properties:
        name: {type: string}
        doc: {type: string}
        fields:
          type: array
          items:
            type: object
            required: [path, type, nullable]
            properties:
              path: {type: string}
              type: {type: string}
              nullable: {type: boolean}
              doc: {type: string}
              type_name: {type: string}
              source_type: {type: string}
              key_position: {type: integer}
              symbols: *texts
              tags: *texts
              default: {}
              pii:
                type: object
                required: [kind, evidence]
                properties: {kind: {type: string}, evidence: {type: string}}
    ContractRules:
      type: array
      items:
        type: object
        required: [name, action]
        properties: {name: {type: string}, action: {enum: [warn, quarantine, reject]}}
    ContractSummary:
      type: object
      required: [id, version, status, path]
      properties:
        id: {type: string}
        version: {type: string}
        status: {type: string}
        path: {type: string}
    Approval:
      type: object
      required: [branch, commit, item, approved, stages]
      properties:
        branch: {type: string}
        commit: {type: string}
        item: {type: string, description: subject@version or a contract's file}
        approved: {type: boolean}
        stages:
          type: array
          items:
            type: object
            required: [name, approvers, needs, approvedBy, message]
            properties:
              name: {type: string}
              approvers: *texts
              needs: {type: integer}
              approvedBy: *texts
              message: {type: string}
    RegistryDefinition:
      description: An entry of regions or sources in weir.yaml, without caFile
      type: object
      required: [name]
      properties:
        name: {type: string}
        kind: {enum: [region, source], default: region}
        url: {type: string}
        source: {type: string, description: Of a region in place of its own address}
        ids: {enum: [weir, registry]}
        user: {type: string}
        password: &variable {type: string, pattern: '^\$\{WEIR_SOURCE_\w+\}$'}
        token: *variable
        headers: {type: object, additionalProperties: {type: string}}
        context: {type: string}
        exclude: *texts
        timeoutSeconds: {type: integer}
        attempts: {type: integer}
    LineageEvent:
      description: A RunEvent, a JobEvent or a DatasetEvent of OpenLineage 2
      type: object
      required: [eventTime]
      properties:
        eventTime: {type: string, format: date-time}
        eventType: {enum: [START, RUNNING, COMPLETE, ABORT, FAIL, OTHER]}
        run: {type: object}
        job: {type: object}
        inputs: {type: array, items: {type: object}}
        outputs: {type: array, items: {type: object}}
        dataset: {type: object}
    FlowDataset:
      description: It has one of table, topic and api
      type: object
      properties:
        table: {type: string, description: catalog.schema.table or a path}
        topic: {type: string}
        api: {type: string, description: Its subject}
        platform: {type: string}
        context: {type: string}
        location: {type: string, description: "The cluster, account or host"}
        fields:
          description: Of an input, those that are read. Without it, any may be
          type: array
          items: {type: string}
        columns:
          description: Of an output
          type: array
          items: {$ref: "#/components/schemas/ColumnLink"}
    ColumnLink:
      type: object
      required: [to, from]
      properties:
        to: {type: string}
        input:
          type: [string, integer]
          description: Its name, or else its place from 0. A request may leave out the only one
        from: {type: string}
        protection: {enum: [none, masked, tokenized], default: none}
        indirect: {type: boolean, default: false, description: It only joins or filters}
    Flow:
      type: object
      required: [name]
      properties:
        name: {type: string}
        kind: {enum: [job, application], default: application}
        type: {type: string}
        owner: {type: string}
        code: {type: string, description: Where its source is}
        inputs: {type: array, items: {$ref: "#/components/schemas/FlowDataset"}}
        outputs: {type: array, items: {$ref: "#/components/schemas/FlowDataset"}}
    WriteOutcome:
      enum: [committed, rejected, failed, observed]
    WriteReport:
      type: object
      required: [writeId, table, operation, outcome, startedAt]
      properties:
        writeId: {type: string}
        table: {type: string, description: Its name or its path}
        operation: {type: string}
        outcome: {$ref: "#/components/schemas/WriteOutcome"}
        startedAt: {type: string, format: date-time}
        contract: *textOrNull
        contractVersion: *textOrNull
        application: *textOrNull
        user: *textOrNull
        deltaVersion: {type: [integer, "null"]}
        durationMs: {type: integer}
        rowsChecked: {type: integer}
        rowsFailed: {type: integer}
        rowsQuarantined: {type: integer}
        message: *textOrNull
        rules:
          description: Those that were broken
          type: array
          items:
            type: object
            required: [rule, column, failed, action]
            properties:
              rule: {type: string}
              column: *textOrNull
              failed: {type: [integer, "null"], description: Null where no rows were counted}
              action: *textOrNull
        inputs: {type: array, items: {$ref: "#/components/schemas/FlowDataset"}}
        columns: {type: array, items: {$ref: "#/components/schemas/ColumnLink"}}
    GovernedWrite:
      allOf: [{$ref: "#/components/schemas/WriteReport"}]
      required:
        [contract, contractVersion, application, user, deltaVersion, durationMs, rowsChecked,
         rowsFailed, rowsQuarantined, message, rules, inputs, columns]
    Analytics:
      type: object
      required:
        [commit, from, to, totals, platforms, evolution, breaks, usage, coverage, producers,
         consumers, quality]
      properties:
        commit: {type: string}
        from: &date {type: string, format: date}
        to: *date
        totals:
          type: object
          required: [subjects, versions, contracts, flows]
          properties:
            subjects: &whole {type: integer}
            versions: *whole
            contracts: *whole
            flows: *whole
        platforms:
          type: array
          items:
            type: object
            required: [platform, subjects, versions]
            properties: {platform: {type: string}, subjects: *whole, versions: *whole}
        evolution:
          type: object
          required: [newSubjects, newVersions, perWeek, days, subjects]
          properties:
            newSubjects: *whole
            newVersions: {type: integer, description: Without each subject's first}
            perWeek: {type: number}
            days:
              description: Every day
              type: array
              items:
                type: object
                required: [day, newSubjects, newVersions]
                properties: {day: *date, newSubjects: *whole, newVersions: *whole}
            subjects:
              type: array
              items:
                type: object
                required: [subject, context, platform, newVersions]
                properties:
                  <<: &subjectName
                    subject: {type: string}
                    context: {type: string}
                    platform: {type: string}
                  newVersions: *whole
        breaks:
          type: object
          required: [total, perWeek, imported, api, registry, gate, days, subjects]
          properties:
            total: *whole
            perWeek: {type: number}
            <<: &breakCounts {imported: *whole, api: *whole, registry: *whole, gate: *whole}
            days:
              description: Every day
              type: array
              items:
                type: object
                required: [day, imported, api, registry, gate]
                properties: {<<: *breakCounts, day: *date}
            subjects:
              type: array
              items:
                type: object
                required: [subject, breaks]
                properties: {subject: {type: string}, breaks: *whole}
        usage:
          type: object
          required: [unusedDays, used, dead, neverObserved, deadSubjects, mostUsed]
          properties:
            unusedDays: *whole
            used: *whole
            dead: *whole
            neverObserved: *whole
            deadSubjects: &usedSubjects
              type: array
              items:
                type: object
                required: [subject, context, platform, lastUsedAt, uses]
                properties:
                  <<: *subjectName
                  lastUsedAt: {type: string, format: date-time}
                  uses: *whole
            mostUsed: *usedSubjects
        coverage:
          type: object
          required: [tables, schemas, contracts]
          properties:
            tables: *whole
            schemas: &covered
              type: object
              required: [tables, percent, missing]
              properties:
                tables: *whole
                percent: &percent {type: [number, "null"]}
                missing: *texts
            contracts: *covered
        producers: &rankedFlows
          type: array
          items:
            type: object
            required: [name, kind, type, owner, datasets]
            properties:
              name: {type: string}
              kind: {enum: [job, application]}
              type: *textOrNull
              owner: *textOrNull
              datasets: *whole
        consumers: *rankedFlows
        quality:
          description: The table with the largest share of failed rows first
          type: array
          items:
            type: object
            required:
              [table, writes, rejected, failed, rowsChecked, rowsFailed, failedPercent, days, rules]
            properties:
              table: {type: string}
              <<: &writeCounts
                writes: *whole
                rejected: *whole
                failed: *whole
                rowsChecked: *whole
                rowsFailed: *whole
                failedPercent: *percent
              days:
                description: Those with writes
                type: array
                items:
                  type: object
                  required: [day, writes, rejected, failed, rowsChecked, rowsFailed, failedPercent]
                  properties: {<<: *writeCounts, day: *date}
              rules:
                type: array
                items:
                  type: object
                  required: [rule, column, writes, rowsFailed]
                  properties:
                    rule: {type: string}
                    column: *textOrNull
                    writes: *whole
                    rowsFailed: *whole
    RegionStatus:
      type: object
      required: [name, status, error, summary]
      properties:
        name: {type: string}
        status: {enum: [in_sync, out_of_sync, unreachable, failed]}
        error: *textOrNull
        summary: {type: [object, "null"], additionalProperties: {type: integer}}
