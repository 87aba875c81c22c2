package dev.weir.spark.report

import com.fasterxml.jackson.databind.node.{JsonNodeFactory, ObjectNode}
import org.apache.spark.sql.types.DataType

import dev.weir.spark.kernel.Step
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.plan.{Assignments, ColumnSources, SourceColumn}
import dev.weir.spark.table.{Binding, Stamps}

/** The body of `POST /api/v1/writes`. It holds names and counts, and no expression or value. */
object WriteReport {
  private final case class Link(from: SourceColumn, to: String, protection: String)

  def of(record: AuditRecord, application: String, location: String, held: Long): ObjectNode = {
    val json = JsonNodeFactory.instance
      .objectNode()
      .put("writeId", record.writeId)
      .put("table", record.table)
      .put("location", location)
      .put("operation", record.operation)
      .put("outcome", record.outcome)
      .put("startedAt", record.startedAt.toString)
      .put("contract", record.contract)
      .put("contractVersion", record.contractVersion.orNull)
      .put("application", application)
      .put("user", record.user)
      .put("deltaVersion", record.deltaVersion.map(Long.box).orNull)
      .put("durationMs", record.durationMs.max(0))
      .put("rowsChecked", record.rowsChecked)
      .put("rowsFailed", record.rowsFailed)
      .put("rowsQuarantined", held)
      .put("message", record.message.orNull)
    json.replace("rules", record.toJson.get("rules"))
    json
  }

  /** Adds `inputs` and `columns`. */
  def addLineage(json: ObjectNode, binding: Binding, statement: Assignments): Unit = {
    val own = binding.table.name
    val sources = new ColumnSources(binding.spark, binding.table, statement)
    val links = linksOf(binding, statement, sources)
      .filterNot(link => link.from.table == own && link.from.column == link.to)
    // A MERGE that only matches against its own table does not feed it.
    val tables = sources.tables.filter(table => table != own || links.exists(_.from.table == own))
    val read = (links.map(_.from) ++ sources.decidingColumns).groupBy(_.table)

    val inputs = json.putArray("inputs")
    for (table <- tables) {
      val fields = inputs.addObject().put("table", table).putArray("fields")
      read.getOrElse(table, Nil).map(_.column).distinct.foreach(column => fields.add(column))
    }
    val columns = json.putArray("columns")
    for (link <- links) {
      columns
        .addObject()
        .put("to", link.to)
        .put("input", tables.indexOf(link.from.table))
        .put("from", link.from.column)
        .put("protection", link.protection)
        .put("indirect", link.from.isIndirect)
    }
  }

  private def linksOf(
      binding: Binding,
      statement: Assignments,
      sources: ColumnSources): Seq[Link] = {
    val contract = binding.contract
    val protections = for {
      input <- contract.inputs if binding.tokenizes
      protection <- input.protection
    } yield input.path -> (if (protection.method == "mask") "masked" else "tokenized")
    val protectionAt = protections.toMap

    // A column is split only as far as it takes to tell its protected parts from the others.
    def parts(path: Path, dataType: DataType): Seq[Path] =
      if (!protectionAt.keys.exists(inner => inner != path && inner.startsWith(path))) Seq(path)
      else
        Step.from(dataType).filter(_._1 != Step.Key).flatMap { case (step, child) =>
          parts(path :+ step, child)
        }

    val links = for {
      (ordinal, value) <- statement.values if ordinal < contract.schema.size
      path <- parts(List(Step.Field(ordinal)), contract.schema(ordinal).dataType)
      from <- sources.of(value, path.tail)
    } yield Link(from, Stamps.nameOf(contract.schema, path), protectionAt.getOrElse(path, "none"))
    links.distinct
  }
}
