package dev.weir.spark.table

import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.catalog.CatalogTable
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, View}
import org.apache.spark.sql.catalyst.util.quoteIdentifier
import org.apache.spark.sql.delta.{DeltaLog, DeltaTable, Snapshot}
import org.apache.spark.sql.delta.actions.{AddFile, Metadata}
import org.apache.spark.sql.delta.catalog.DeltaTableV2
import org.apache.spark.sql.execution.datasources.LogicalRelation

import dev.weir.spark.ErrorClass

/**
 * A Delta table that names a contract, as one snapshot shows it.
 *
 * @param adopting
 *   the contract that it is about to be given, which counts instead of its own
 */
final class GovernedTable(
    val snapshot: Snapshot,
    val catalogTable: Option[CatalogTable],
    adopting: Option[String] = None) {
  import GovernedTable._

  def log: DeltaLog = snapshot.deltaLog
  def metadata: Metadata = snapshot.metadata
  def property(key: String): Option[String] = propertiesOf(metadata.configuration).get(key)

  def propertiesWithout(keys: String*): Map[String, String] =
    metadata.configuration.filter { case (key, _) => !keys.exists(_.equalsIgnoreCase(key)) }

  val name: String = catalogTable.fold(log.dataPath.toString)(nameOf)

  /** The quoted name of another table in this one's database, if this one was named at all. */
  def sibling(table: String): Option[String] = catalogTable.map { own =>
    (own.identifier.catalog ++ own.identifier.database ++ Seq(table))
      .map(quoteIdentifier)
      .mkString(".")
  }

  /** How to name it in SQL. */
  def sql: String =
    catalogTable
      .flatMap(own => sibling(own.identifier.table))
      .getOrElse(s"delta.${quoteIdentifier(log.dataPath.toString)}")

  /** `id[#object]`. */
  def contractReference: String = adopting.orElse(property(ContractProperty)).getOrElse("")

  def isSealed: Boolean = Seal.isOn(metadata)
  def holdsTokens: Boolean = Stamps.of(metadata.schema).nonEmpty

  /** Whether writes are only to be audited. */
  def observes: Boolean = adopting.isEmpty && property(ModeProperty).exists(isObserveMode)

  /** Whether Delta will skip a write with this `txnAppId` and `txnVersion`. */
  def hasApplied(transaction: Option[(String, Long)]): Boolean =
    transaction.exists { case (app, version) =>
      snapshot.transactions.get(app).exists(_ >= version)
    }

  /** The table's rows in these files. */
  def rowsIn(files: Seq[AddFile]): LogicalPlan =
    log.createDataFrame(snapshot, files).queryExecution.analyzed

  def rows: LogicalPlan = rowsIn(snapshot.allFiles.collect().toSeq)
}

object GovernedTable {
  val ContractProperty: String = "weir.contract"
  val QuarantineProperty: String = "weir.quarantine"
  val AuditProperty: String = "weir.audit"
  val ModeProperty: String = "weir.mode"
  val RetentionProperty: String = "weir.quarantine.days"

  val Properties: Seq[String] =
    Seq(ContractProperty, ModeProperty, QuarantineProperty, RetentionProperty, AuditProperty)

  /** Spark's own catalog, which names leave out. */
  val SessionCatalog: String = "spark_catalog"

  def nameOf(table: CatalogTable): String = {
    val id = table.identifier
    (id.catalog.filter(_ != SessionCatalog) ++ id.database ++ Seq(id.table)).mkString(".")
  }

  def isObserveMode(mode: String): Boolean =
    if (mode.equalsIgnoreCase("observe") || mode.equalsIgnoreCase("enforce"))
      mode.equalsIgnoreCase("observe")
    else throw ErrorClass.InvalidSetting(s"$ModeProperty must be enforce or observe, not '$mode'.")

  /** Looks at the newest version: the plan may come from a handle older than the contract. */
  def of(log: DeltaLog, catalogTable: Option[CatalogTable]): Option[GovernedTable] =
    Some(log.update(catalogTableOpt = catalogTable))
      .filter(snapshot => isGoverned(snapshot.metadata))
      .map(new GovernedTable(_, catalogTable))

  def of(table: DeltaTableV2): Option[GovernedTable] = of(table.deltaLog, table.catalogTable)

  /** The Delta table that `name` names in SQL, if it is one. */
  def locate(spark: SparkSession, name: String): Option[(DeltaLog, Option[CatalogTable])] =
    spark.table(name).queryExecution.analyzed match {
      case plan if plan.exists(_.isInstanceOf[View]) => None
      case plan =>
        plan.collectFirst { case relation: LogicalRelation =>
          DeltaTable.unapply(relation).map(index => (index.deltaLog, relation.catalogTable))
        }.flatten
    }

  def isGoverned(metadata: Metadata): Boolean = namesContract(metadata.configuration)

  def namesContract(properties: Map[String, String]): Boolean =
    propertiesOf(properties).contains(ContractProperty)

  /** Weir's properties, in lower case: `Weir.Contract` must not leave a table ungoverned. */
  def propertiesOf(all: Map[String, String]): Map[String, String] =
    all
      .map { case (key, value) => key.toLowerCase(java.util.Locale.ROOT) -> value }
      .collect { case (key, value) if key.startsWith("weir.") => key -> value.trim }
}
