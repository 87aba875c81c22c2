package dev.weir.spark.report

import com.fasterxml.jackson.databind.JsonNode
import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Project, Statistics}
import org.apache.spark.sql.catalyst.util.GenericArrayData
import org.apache.spark.sql.types.{StringType, StructType}
import org.apache.spark.sql.weir.Shim
import org.apache.spark.unsafe.types.UTF8String

import dev.weir.spark.kernel.{KernelSpec, Step, Values}
import dev.weir.spark.kernel.Step.Path
import dev.weir.spark.plan.{Exchange, Origin, RowExpressions, StatementFit, Write}
import dev.weir.spark.stage.{Batch, Stager}

/** Turns failed rows into the quarantine table's. Its columns never change with the source's. */
private[report] final class QuarantineRows(stager: Stager, writeId: String) {
  private val scope = stager.scope
  private val binding = scope.binding
  private val contract = binding.contract
  private val layout = stager.layout
  private val staged = AttributeSet(layout.all)

  /** `failed` has the columns of the stager's layout. */
  def from(failed: LogicalPlan): DataFrame = {
    def byWrite(name: String)(text: Recorded => Expression) = Alias(
      CaseWhen(stager.writes.zipWithIndex.map { case (write, i) =>
        (EqualTo(layout.write, Literal(i)), text(new Recorded(write)))
      }),
      name)()
    val plan = Project(
      Seq(
        layout.failures,
        byWrite("row")(recorded => json(recorded.shown, skipNulls = false)),
        byWrite("unfit")(recorded => json(recorded.unfit, skipNulls = true)),
        byWrite("whole")(recorded =>
          if (binding.canSeal) json(recorded.whole, skipNulls = false)
          else Literal(null, StringType))
      ),
      failed
    )

    val about = Seq(writeId, binding.table.name, contract.id, contract.version)
    val reasons = contract.rules.map(rule => (rule.name, rule.column))
    val finish =
      new QuarantineRows.Finish(about, reasons, binding.kernel, System.currentTimeMillis() * 1000)
    val rows = binding.spark.sessionState.executePlan(plan).toRdd.mapPartitions(finish)
    val columns = Quarantine.Schema.map(field => AttributeReference(field.name, field.dataType)())
    Shim.frame(
      binding.spark,
      Shim.relation(binding.spark, columns, rows, Statistics(failed.stats.sizeInBytes)))
  }

  /** What is kept of a row that takes this write: enough to see what failed, and to replay it. */
  private final class Recorded(write: Write) {
    private val generated = contract.schema.indices.filter { i =>
      binding.table.metadata.schema.lift(i).exists(_.metadata.contains(RowExpressions.Generation))
    }
    private val (values, lost) = contract.schema.indices
      .diff(generated)
      .flatMap(i =>
        (if (write.untouched(i)) stager.keys.get(i) else Some(write.clear(i))).map(i -> _))
      .partition { case (_, value) => isAtHand(value) }
    private val (secret, open) = values.partition { case (i, _) => contract.protectedColumns(i) }

    def shown: Seq[(String, Expression)] = {
      val columns = values.flatMap { case (i, value) =>
        without(value, Step.beneath(contract.protectedPaths, List(Step.Field(i))).keySet)
          .map(nameOf(i) -> _)
      }
      columns ++ lost.headOption.map(_ => RowJson.Incomplete -> Literal(true))
    }

    /**
     * A value that did not fit its column is shown as it came, unless it is also a protected one.
     */
    def unfit: Seq[(String, Expression)] = {
      val hidden = AttributeSet(secret.flatMap(column => sourcesOf(column._2)))
      open.collect { case (i, value: Attribute) =>
        scope.early.attempted(value).map(StatementFit.uncast).collect {
          case raw: Attribute if !hidden.contains(raw) =>
            nameOf(i) -> If(IsNull(value), raw, Literal(null, raw.dataType))
        }
      }.flatten
    }

    /**
     * The source row, and the protected columns' values unless it has them under their own names.
     */
    def whole: Seq[(String, Expression)] = {
      // A column that came as tokens is renamed, so that nobody takes it for clear.
      val source = stager.ownColumns.map { column =>
        val isClear = scope.lineage.origins(column).forall(Set[Origin](Origin.Clear, Origin.Null))
        (if (isClear) column.name else RowJson.TokenPrefix + column.name) -> column
      }
      val assigned = secret.map { case (i, value) => nameOf(i) -> value }
      val implied = source.filter { case (name, _) =>
        contract.schema.fieldNames.contains(name) && !open.exists(column =>
          nameOf(column._1) == name)
      }
      if (assigned.toSet == implied.toSet) source
      else source :+ (RowJson.Assigned -> json(assigned, skipNulls = false))
    }
  }

  private def nameOf(column: Int): String = contract.schema(column).name

  /** Not a value that depends on the target row, or one that was stored as a one-way token. */
  private def isAtHand(value: Expression): Boolean =
    value.references.subsetOf(staged) && value.deterministic && !value.exists {
      case exchange: Exchange =>
        exchange.reveal && exchange.inputs.values.exists(
          !contract.inputs(_).protection.exists(_.reversible))
      case _ => false
    }

  private def sourcesOf(value: Expression): Seq[Attribute] =
    value.references.toSeq.flatMap(column =>
      scope.early.definitionOf(column).fold(Seq(column))(sourcesOf))

  /** A list or map that holds a protected value goes whole. */
  private def without(value: Expression, hidden: Set[Path]): Option[Expression] =
    value.dataType match {
      case _ if hidden.isEmpty => Some(value)
      case struct: StructType =>
        val fields = struct.indices.flatMap { i =>
          val within = hidden.collect { case Step.Field(`i`) :: rest => rest }
          without(GetStructField(value, i), within).map(struct(i).name -> _)
        }
        Some(fields)
          .filter(_.nonEmpty)
          .map(named)
          .map(rest => If(IsNull(value), Literal(null, rest.dataType), rest))
      case _ => None
    }

  private def named(fields: Seq[(String, Expression)]): Expression =
    CreateNamedStruct(fields.flatMap { case (name, value) => Seq(Literal(name), value) })

  private def json(fields: Seq[(String, Expression)], skipNulls: Boolean): Expression =
    if (fields.isEmpty) Literal("{}")
    else StructsToJson(RowJson.Options + ("ignoreNullFields" -> skipNulls.toString), named(fields))
}

private object QuarantineRows {

  /** From (failures, row, unfit values, whole row) to a quarantine row. */
  private final class Finish(
      about: Seq[String],
      reasons: IndexedSeq[(String, String)],
      spec: KernelSpec,
      micros: Long)
      extends (Iterator[InternalRow] => Iterator[InternalRow])
      with Serializable {

    override def apply(failed: Iterator[InternalRow]): Iterator[InternalRow] = {
      lazy val kernel = spec.openForTask()
      val leading: Seq[Any] = about.map(text => UTF8String.fromString(text): Any) :+ micros
      val whole = new Values
      failed.map(_.copy()).grouped(Batch.MaxRows / 8).flatMap { rows =>
        whole.clear()
        rows.filterNot(_.isNullAt(3)).foreach(row => whole.addString(row.getUTF8String(3)))
        val encrypted =
          if (whole.count == 0) Iterator.continually(null) else kernel.seal(whole).map(_.getBytes)
        rows.map(row =>
          InternalRow.fromSeq(leading ++ Seq(reasonsOf(row), shown(row), encrypted.next())))
      }
    }

    private def shown(row: InternalRow): UTF8String = row.getString(2) match {
      case "{}" => row.getUTF8String(1)
      case unfit =>
        UTF8String.fromString(
          RowJson.parse(row.getString(1)).setAll[JsonNode](RowJson.parse(unfit)).toString)
    }

    private def reasonsOf(row: InternalRow): GenericArrayData =
      new GenericArrayData(row.getArray(0).toIntArray().map(reasons).map { case (rule, column) =>
        InternalRow(
          UTF8String.fromString(rule),
          if (column.isEmpty) null else UTF8String.fromString(column)): Any
      })
  }
}
