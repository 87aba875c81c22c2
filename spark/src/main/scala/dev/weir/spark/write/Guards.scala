package dev.weir.spark.write

import scala.collection.JavaConverters._

import org.apache.hadoop.fs.Path
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.analysis.{ResolvedIdentifier, ResolvedTable}
import org.apache.spark.sql.catalyst.plans.logical._
import org.apache.spark.sql.connector.catalog.{Table, TableCatalog}
import org.apache.spark.sql.delta.DeltaLog
import org.apache.spark.sql.delta.catalog.DeltaTableV2
import org.apache.spark.sql.delta.commands.{
  CreateDeltaTableCommand,
  RestoreTableCommand,
  TableCreationModes,
  WriteIntoDeltaLike
}
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation

import dev.weir.spark.{ErrorClass, WeirException}
import dev.weir.spark.report.Expiry
import dev.weir.spark.table.{GovernedTable, Seal}
import dev.weir.spark.table.GovernedTable.{ContractProperty, ModeProperty, RetentionProperty}

/**
 * Refuses whatever would put rows in a governed table, or shed its contract, and is not a
 * [[Statement]].
 */
final class Guards(spark: SparkSession) {
  import Guards._

  def check(plan: LogicalPlan): Unit = plan match {
    case create: CreateTable => checkProperties(create.tableSpec.properties)
    case create: CreateTableAsSelect =>
      requireNoContract(create.tableSpec.properties)
      create.tableSpec.location
        .flatMap(at)
        .foreach(refuse(_, "CREATE TABLE AS SELECT would write to its location"))
    case replace: ReplaceTableAsSelect =>
      requireNotGoverned(replace.name, replace.tableSpec)
      requireNoContract(replace.tableSpec.properties)
    case replace: ReplaceTable =>
      requireNotGoverned(replace.name, replace.tableSpec)
      checkProperties(replace.tableSpec.properties)
    case create: CreateDeltaTableCommand
        if create.query.isDefined || create.operation != TableCreationModes.Create =>
      val locations = (create.existingTableOpt ++ Seq(create.table))
        .flatMap(_.storage.locationUri)
        .map(new Path(_).toString)
      locations.flatMap(at).foreach(refuse(_, "This statement would replace its rows unchecked"))
    case restore: RestoreTableCommand =>
      GovernedTable
        .of(restore.sourceTable)
        .foreach(refuse(_, "RESTORE could bring back rows that it never judged, or drop it"))

    case set: SetTableProperties => delta(set.table).foreach(checkSet(_, set.properties))
    case unset: UnsetTableProperties =>
      val shed = unset.propertyKeys.find(key =>
        Seq(ContractProperty, Seal.Property._1).exists(_.equalsIgnoreCase(key)))
      for (key <- shed; table <- existing(unset.table))
        refuse(table, s"Unsetting $key would leave no trace")
    case alter: AlterTableCommand if dropsSeal(alter) =>
      existing(alter.table).foreach(refuse(_, "Dropping the seal would leave no trace"))
    case replace: ReplaceColumns =>
      existing(replace.table)
        .filter(_.holdsTokens)
        .foreach(refuse(_, "REPLACE COLUMNS would drop the record of its tokens"))

    case write: V2WriteCommand =>
      Some(write.table)
        .collect { case relation: DataSourceV2Relation => relation.table }
        .foreach(refuseUnknownWriter)
    case write: WriteIntoDeltaLike =>
      GovernedTable
        .of(write.deltaLog, None)
        .foreach(refuse(_, s"Weir does not govern ${plan.nodeName}"))
    case _ => ()
  }

  /** The governed table that a resolved name stands for. */
  def existing(name: LogicalPlan): Option[GovernedTable] = delta(name).flatMap(GovernedTable.of(_))

  private def delta(name: LogicalPlan): Option[DeltaTableV2] = {
    val table = name match {
      case resolved: ResolvedTable => Some(resolved.table)
      case resolved: ResolvedIdentifier =>
        Some(resolved.catalog).collect {
          case catalog: TableCatalog if catalog.tableExists(resolved.identifier) =>
            catalog.loadTable(resolved.identifier)
        }
      case _ => None
    }
    table.collect { case delta: DeltaTableV2 => delta }
  }

  private def at(location: String): Option[GovernedTable] =
    GovernedTable.of(DeltaLog.forTable(spark, new Path(location)), None)

  private def requireNotGoverned(name: LogicalPlan, spec: TableSpecBase): Unit =
    existing(name)
      .orElse(spec.location.flatMap(at))
      .foreach(refuse(_, "REPLACE TABLE would drop it. INSERT OVERWRITE replaces the rows"))

  private def requireNoContract(properties: Map[String, String]): Unit =
    if (GovernedTable.namesContract(properties)) {
      throw ErrorClass.UngovernedWrite(
        s"A table cannot be given $ContractProperty and its rows in one statement. Create it empty, then insert.")
    }

  private def checkSet(delta: DeltaTableV2, all: Map[String, String]): Unit = {
    checkProperties(all)
    val properties = GovernedTable.propertiesOf(all)
    lazy val table = new GovernedTable(delta.deltaLog.update(), delta.catalogTable)
    if (properties
        .get(ModeProperty)
        .exists(GovernedTable.isObserveMode) && (table.isSealed || table.holdsTokens)) {
      throw cannotObserve(table)
    }
    for (contract <- properties.get(ContractProperty) if contract != table.contractReference) {
      val isEnforced = GovernedTable.isGoverned(table.metadata) && !table.observes
      // Nobody vouches for the stamps of a table that was not governed.
      if (table.isSealed || (isEnforced || table.holdsTokens) && table.snapshot.numOfFiles > 0) {
        throw ErrorClass.UngovernedWrite(
          s"The rows of ${table.name} must be checked under the new contract: use WEIR ADOPT ${table.sql} CONTRACT '$contract'.")
      }
    }
  }

  private def checkProperties(all: Map[String, String]): Unit = {
    val properties = GovernedTable.propertiesOf(all)
    properties.keys.find(!GovernedTable.Properties.contains(_)).foreach { unknown =>
      throw ErrorClass.InvalidSetting(
        s"$unknown is not one of Weir's table properties: ${GovernedTable.Properties.mkString(", ")}.")
    }
    properties.get(ModeProperty).foreach(GovernedTable.isObserveMode)
    Expiry.days(properties.get(RetentionProperty))
  }

  // Delta has a node for this and, since 4.1, so has Spark.
  private def dropsSeal(alter: AlterTableCommand): Boolean =
    alter.nodeName.endsWith("DropConstraint") && alter.productIterator.exists(
      _.toString.equalsIgnoreCase(Seal.Name))
}

object Guards {
  def cannotObserve(table: GovernedTable): WeirException = ErrorClass.UngovernedWrite(
    s"${table.name} is sealed or holds tokens, so $ModeProperty = observe would let clear rows in beside them.")

  /** For a kind of table, such as a newer connector's, whose writes Weir does not know. */
  def refuseUnknownWriter(table: Table): Unit =
    if (GovernedTable.namesContract(table.properties.asScala.toMap)) {
      throw ErrorClass.UngovernedWrite(
        s"${table.name} names a contract, but Weir does not govern this kind of write to a ${table.getClass.getName}.")
    }

  private[write] def isAt(table: GovernedTable, location: String): Boolean =
    table.log.dataPath.toUri.getPath == new Path(location).toUri.getPath

  private def refuse(table: GovernedTable, why: String): Unit = throw ErrorClass.UngovernedWrite(
    s"${table.name} is governed by the contract ${table.contractReference}. $why. " +
      s"WEIR RELEASE ${table.sql} REASON '...' is the audited way out.")
}
