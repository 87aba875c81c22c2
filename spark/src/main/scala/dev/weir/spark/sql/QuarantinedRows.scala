package dev.weir.spark.sql

import scala.collection.JavaConverters._

import com.fasterxml.jackson.databind.JsonNode
import com.fasterxml.jackson.databind.node.ObjectNode
import org.apache.spark.sql.{Column, DataFrame, Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.catalyst.util.quoteIdentifier
import org.apache.spark.sql.functions.{coalesce, col, expr, from_json}
import org.apache.spark.sql.types.{DataType, StringType, StructField, StructType}
import org.apache.spark.sql.weir.SparkInternals
import org.apache.spark.unsafe.types.UTF8String

import dev.weir.spark.ErrorClass
import dev.weir.spark.kernel.{KernelSpec, Step, Values}
import dev.weir.spark.report.{Quarantine, RowJson, SideTable}
import dev.weir.spark.table.{Binding, Stamps}

/** Reads a table's quarantine back as clear rows of the table, and removes rows from it. */
private[sql] final class QuarantinedRows(spark: SparkSession, binding: Binding) {
  import QuarantinedRows._

  val table: SideTable = Quarantine.of(spark, binding.table)
  private val schema = binding.contract.schema

  /**
   * The table's columns, then [[Id]], [[FailedAt]], [[Present]] and [[Whole]].
   *
   * @param fromSource
   *   whether a column that the write did not assign is taken from the source row
   */
  def decoded(stored: DataFrame, fromSource: Boolean): DataFrame = {
    val secret = binding.contract.protectedColumns.map(schema(_).name)
    val decoder = new Decoder(binding.lazyKernel, schema.fieldNames.toSeq, secret, fromSource)
    val texts = stored
      .select(expr(identity("")), col("failed_at"), col("row"), col("sealed"))
      .rdd
      .mapPartitions(decoder)
    val frame = spark.createDataFrame(
      texts,
      StructType.fromDDL(
        s"$Id STRING, $FailedAt TIMESTAMP, json STRING, $Present ARRAY<STRING>, $Whole BOOLEAN"))

    val values = schema.map(field => valueOf(field).as(field.name))
    val fits =
      schema.map(field => valueOf(field).isNotNull || parsed(field.name, StringType).isNull)
    frame.select(
      values ++ Seq(
        col(Id),
        col(FailedAt),
        col(Present),
        fits.foldLeft(col(Whole))(_ && _).as(Whole)): _*)
  }

  /** Deletes the rows whose [[Id]] is in `rows`, and returns how many there were. */
  def remove(rows: DataFrame): Long = {
    rows.select(Id).distinct().createOrReplaceTempView("weir_removed")
    val merge =
      s"MERGE INTO ${table.sql} q USING weir_removed r ON ${identity("q.")} = r.$Id WHEN MATCHED THEN DELETE"
    spark.sql(merge).head().getAs[Long]("num_deleted_rows")
  }

  private def parsed(name: String, as: DataType): Column =
    from_json(col("json"), StructType(Seq(StructField(name, as))), RowJson.Options).getField(name)

  /** A value that someone mended by hand may be text where the column is not. */
  private def valueOf(field: StructField): Column = {
    val dataType = SparkInternals.nullable(field.dataType)
    val typed = parsed(field.name, dataType)
    if (Step.from(dataType).nonEmpty) typed
    else {
      val text = s"from_json(json, ${Literal(quoteIdentifier(field.name) + " STRING").sql})"
      coalesce(typed, expr(s"try_cast($text.${quoteIdentifier(field.name)} AS ${dataType.sql})"))
    }
  }
}

private[sql] object QuarantinedRows {

  /** A digest, as the table has no key. Rows that share it are the same. */
  val Id: String = "_weir_id"
  val FailedAt: String = "_weir_failed_at"

  /** The names of the columns that the row has a value, or a NULL, for. */
  val Present: String = "_weir_present"

  /** Whether all that the write assigned was kept, and fits the table's types. */
  val Whole: String = "_weir_whole"

  /**
   * The condition that a decoded row, `replayed`, has the primary key of the table's row `stored`.
   */
  def sameKey(binding: Binding): String = {
    val stamps = Stamps.of(binding.table.metadata.schema)
    binding.contract.primaryKey
      .map { i =>
        val name = binding.contract.schema(i).name
        val value = s"replayed.${quoteIdentifier(name)}"
        val token =
          s"weir_tokenize($value, ${Literal(binding.table.sql).sql}, ${Literal(name).sql})"
        s"stored.${quoteIdentifier(name)} = ${if (stamps.contains(List(Step.Field(i)))) token
          else value}"
      }
      .mkString(" AND ")
  }

  private def identity(table: String): String =
    s"sha2(concat_ws('/', ${table}write_id, ${table}row, hex(${table}sealed)), 256)"

  /**
   * From (id, failed_at, row, sealed) to (id, failed_at, JSON of the clear row, present, whole).
   */
  private final class Decoder(
      spec: KernelSpec,
      columns: Seq[String],
      secret: Set[String],
      fromSource: Boolean)
      extends (Iterator[Row] => Iterator[Row])
      with Serializable {

    override def apply(stored: Iterator[Row]): Iterator[Row] = {
      lazy val kernel = spec.openForTask()
      val encrypted = new Values
      stored.grouped(256).flatMap { rows =>
        encrypted.clear()
        rows
          .filterNot(_.isNullAt(3))
          .foreach(row => encrypted.addString(UTF8String.fromBytes(row.getAs[Array[Byte]](3))))
        val sources = if (encrypted.count == 0) Iterator.empty else kernel.unseal(encrypted)
        rows.map(row =>
          decode(row, if (row.isNullAt(3)) None else Some(parse(sources.next().toString))))
      }
    }

    private def decode(stored: Row, source: Option[ObjectNode]): Row = {
      val row = parse(stored.getString(2))
      val isWhole = row.remove(RowJson.Incomplete) == null && (source.isDefined || secret.isEmpty)
      source.foreach { whole =>
        val assigned = Option(whole.get(RowJson.Assigned)).map(text => parse(text.asText))
        if (assigned.isEmpty || fromSource) {
          for (entry <- whole.fields.asScala;
            column <- columns.find(_.equalsIgnoreCase(entry.getKey))) {
            if (secret(column) || !row.has(column)) row.set[JsonNode](column, entry.getValue)
          }
        }
        assigned.foreach(row.setAll[JsonNode](_))
      }
      Row(stored.get(0), stored.get(1), row.toString, columns.filter(row.has), isWhole)
    }

    // Jackson's message would quote the text.
    private def parse(text: String): ObjectNode =
      try RowJson.parse(text)
      catch {
        case _: java.io.IOException | _: IllegalArgumentException =>
          throw ErrorClass.InvalidCommand("A quarantined row's `row` is not a JSON object.")
      }
  }
}
