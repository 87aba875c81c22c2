package dev.weir.spark.report

import java.util.UUID

import scala.annotation.tailrec
import scala.util.control.NonFatal

import org.apache.hadoop.fs.Path
import org.apache.hadoop.mapreduce.{Job, TaskAttemptID}
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl
import org.apache.spark.sql.{DataFrame, Row, SparkSession}
import org.apache.spark.sql.catalyst.CatalystTypeConverters
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.catalog.CatalogTable
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.catalyst.util.quoteIdentifier
import org.apache.spark.sql.delta._
import org.apache.spark.sql.delta.actions.{Action, AddFile, Metadata}
import org.apache.spark.sql.delta.weir.DeltaInternals
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat
import org.apache.spark.sql.types.{DataType, StructType}

import dev.weir.spark.{ErrorClass, Log}
import dev.weir.spark.table.{GovernedTable, WeirOperation}

/**
 * A governed table's quarantine or audit table, which is made on first use.
 *
 * It is written through a transaction of its own: an ordinary append cannot run inside a merge, and
 * would take the job's `txnAppId` for itself.
 */
final class SideTable(
    spark: SparkSession,
    owner: GovernedTable,
    property: String,
    suffix: String,
    val schema: StructType) {
  private val chosen = owner.property(property).filter(_.nonEmpty)

  /** Its name in the catalog, if it is to have one. */
  private val name: Option[String] = chosen match {
    case Some(folder) if folder.contains('/') => None
    case Some(table) =>
      val parts = spark.sessionState.sqlParser.parseMultipartIdentifier(table)
      owner
        .sibling(parts.head)
        .filter(_ => parts.size == 1)
        .orElse(Some(parts.map(quoteIdentifier).mkString(".")))
    case None => owner.catalogTable.flatMap(table => owner.sibling(table.identifier.table + suffix))
  }

  // By default it follows the owner's location, so that writes by name and by path share it.
  private val path: Option[Path] =
    chosen.fold(Option(owner.log.dataPath.suffix(suffix)))(
      Some(_).filter(_.contains('/')).map(new Path(_)))

  private lazy val (log, catalogTable): (DeltaLog, Option[CatalogTable]) = path match {
    case Some(location) => (DeltaLog.forTable(spark, location, owner.log.options), None)
    case None =>
      val (key, value) = SideTable.Statistics
      spark.sql(
        s"CREATE TABLE IF NOT EXISTS ${name.get} (${schema.toDDL}) USING delta TBLPROPERTIES ($key = $value)")
      GovernedTable.locate(spark, name.get).getOrElse(throw unfit("is not a Delta table"))
  }

  /** How to name it in SQL. */
  def sql: String = name
    .filter(_ => path.isEmpty || isRegistered)
    .getOrElse(s"delta.${quoteIdentifier(path.get.toString)}")

  def exists: Boolean = path.fold(spark.catalog.tableExists(name.get))(_ => snapshot.version >= 0)

  def snapshot: Snapshot = log.update()

  /** Its rows about the owner, as they are now. Tables can share a side table. */
  def rows(session: SparkSession): DataFrame = allRows(session).where(aboutOwner)

  def allRows(session: SparkSession): DataFrame =
    session.sql(s"SELECT * FROM $sql VERSION AS OF ${snapshot.version}")

  /** A condition for the owner's rows. By its path alone, it misses those written by its name. */
  def aboutOwner: String =
    if (chosen.isEmpty) "true"
    else
      Seq(owner.name, owner.log.dataPath.toString)
        .map(Literal(_).sql)
        .mkString("`table` IN (", ", ", ")")

  /** Commits what `prepare` writes and returns, again if another writer got in the way. */
  def commit(prepare: OptimisticTransaction => Seq[Action]): Seq[Action] =
    DeltaInternals.outsideTransaction {
      @tailrec def attempt(tries: Int): Seq[Action] = {
        val txn = begin()
        val actions = prepare(txn)
        val committed =
          try {
            if (actions.nonEmpty)
              txn.commit(actions, new WeirOperation("WRITE", Map("mode" -> "Append")))
            true
          } catch { case _: java.util.ConcurrentModificationException if tries > 1 => false }
        if (committed) actions else attempt(tries - 1)
      }
      val actions = attempt(5)
      if (actions.nonEmpty) register()
      actions
    }

  /**
   * Writes one row as a data file of `txn`. The driver does it, without a job, if the table is
   * plain.
   */
  def writeRow(txn: OptimisticTransaction, row: Row): Seq[Action] = {
    val metadata = txn.metadata
    if (metadata.columnMappingMode != NoMapping || metadata.partitionColumns.nonEmpty || metadata.schema.size != schema.size) {
      txn.writeFiles(spark.createDataFrame(java.util.Collections.singletonList(row), schema))
    } else {
      val job = Job.getInstance(log.newDeltaHadoopConf())
      val factory = new ParquetFileFormat().prepareWrite(spark, job, Map.empty, schema)
      val context = new TaskAttemptContextImpl(job.getConfiguration, new TaskAttemptID)
      val file =
        new Path(log.dataPath, s"part-00000-${UUID.randomUUID}${factory.getFileExtension(context)}")
      val writer = factory.newInstance(file.toString, schema, context)
      try
        writer.write(
          CatalystTypeConverters.createToCatalystConverter(schema)(row).asInstanceOf[InternalRow])
      finally writer.close()
      val status = file.getFileSystem(job.getConfiguration).getFileStatus(file)
      Seq(
        AddFile(
          file.getName,
          Map.empty,
          status.getLen,
          status.getModificationTime,
          true,
          """{"numRecords":1}"""))
    }
  }

  private def begin(): OptimisticTransaction = {
    val txn = log.startTransaction(catalogTable, None)
    if (txn.readVersion < 0) {
      log.createLogDirectoriesIfNotExists()
      txn.updateMetadata(
        Metadata(schemaString = schema.json, configuration = Map(SideTable.Statistics)))
    }
    val fits = schema.forall { wanted =>
      txn.metadata.schema.exists(f =>
        f.name == wanted.name && DataType.equalsIgnoreNullability(f.dataType, wanted.dataType))
    }
    if (!fits) throw unfit(s"does not have the columns ${schema.toDDL}")
    if (GovernedTable.isGoverned(txn.metadata)) throw unfit("has a contract of its own")
    txn
  }

  private def isRegistered: Boolean =
    name
      .filter(spark.catalog.tableExists)
      .flatMap(GovernedTable.locate(spark, _))
      .exists(_._1.dataPath == log.dataPath)

  /**
   * Gives the default table a name beside its owner's. That is a convenience, and may not be
   * allowed.
   */
  private def register(): Unit =
    for (table <- name; location <- path) {
      try {
        if (!spark.catalog.tableExists(table)) {
          val literal = Literal(location.toString).sql
          spark.sql(s"CREATE TABLE IF NOT EXISTS $table USING delta LOCATION $literal")
        }
      } catch {
        case NonFatal(error) =>
          Log.warn("table_not_named", owner.name, s"$table: ${error.getMessage}")
      }
    }

  private def unfit(why: String): Exception = ErrorClass.InvalidSetting(
    s"${path.fold(name.get)(_.toString)} $why, so it cannot serve ${owner.name}. Set $property to another table.")
}

private object SideTable {

  /** No statistics of a quarantined row's content: they would outlive its erasure in the log. */
  val Statistics: (String, String) = "delta.dataSkippingNumIndexedCols" -> "5"
}
