package dev.weir.spark.write

import org.apache.hadoop.fs.Path
import org.apache.spark.sql.{DataFrame, SaveMode, SparkSession}
import org.apache.spark.sql.catalyst.plans.logical._
import org.apache.spark.sql.connector.write.{V1Write, Write}
import org.apache.spark.sql.delta.{
  DeltaDynamicPartitionOverwriteCommand,
  DeltaLog,
  DeltaOptions,
  DeltaTable
}
import org.apache.spark.sql.delta.catalog.DeltaTableV2
import org.apache.spark.sql.delta.commands.{
  DeleteCommand,
  MergeIntoCommand,
  UpdateCommand,
  WriteIntoDelta
}
import org.apache.spark.sql.delta.sources.DeltaDataSource
import org.apache.spark.sql.execution.command.RunnableCommand
import org.apache.spark.sql.execution.datasources.{
  InsertIntoDataSourceCommand,
  SaveIntoDataSourceCommand
}
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation
import org.apache.spark.sql.sources.InsertableRelation

import dev.weir.spark.merge.Merge
import dev.weir.spark.table.GovernedTable

/** Recognises the plans that change a governed table's rows. [[Guards]] refuses the rest. */
final class Statements(spark: SparkSession) {

  /** `plan` is a node of an optimized plan. */
  def of(plan: LogicalPlan): Option[Statement] = plan match {
    case merge: MergeIntoCommand =>
      GovernedTable
        .of(merge.targetFileIndex.deltaLog, merge.catalogTable)
        .map(new Merge(spark, _, merge))
    case update: UpdateCommand =>
      GovernedTable
        .of(update.tahoeFileIndex.deltaLog, update.catalogTable)
        .map(new Update(spark, _, update))
    case delete: DeleteCommand =>
      GovernedTable.of(delete.deltaLog, delete.catalogTable).map(new Delete(spark, _, delete))
    case write: V2WriteCommand => byName(write)
    case _ => byWriter(plan)
  }

  /** SQL, and the DataFrame writers that are given a table's name. */
  private def byName(plan: V2WriteCommand): Option[Statement] = plan match {
    case append: AppendData =>
      tableOf(append).map(
        new Append(
          spark,
          _,
          Append.Insert,
          append.analyzedQuery.get,
          append.writeOptions,
          Nil,
          through(append.write)))
    case overwrite: OverwriteByExpression =>
      val replaces = overwrite.deleteExpr.references.toSeq.map(_.name)
      tableOf(overwrite).map { table =>
        new Append(
          spark,
          table,
          Append.Overwrite,
          overwrite.analyzedQuery.get,
          overwrite.writeOptions,
          replaces,
          through(overwrite.write))
      }
    case overwrite: DeltaDynamicPartitionOverwriteCommand =>
      def deliver(rows: DataFrame): Unit = overwrite
        .withNewQuery(rows.queryExecution.analyzed)
        .storeAnalyzedQuery()
        .asInstanceOf[RunnableCommand]
        .run(spark)
      GovernedTable.of(overwrite.deltaTable).map {
        new Append(
          spark,
          _,
          Append.Overwrite,
          overwrite.analyzedQuery.get,
          overwrite.writeOptions,
          Nil,
          deliver)
      }
    case _ => None
  }

  /** The writes that Spark leaves to a data source or a catalog. */
  private def byWriter(plan: LogicalPlan): Option[Statement] = plan match {
    case save: SaveIntoDataSourceCommand if save.dataSource.isInstanceOf[DeltaDataSource] =>
      def deliver(rows: DataFrame): Unit =
        save.dataSource.createRelation(spark.sqlContext, save.mode, save.options, rows)
      for {
        operation <- Map(SaveMode.Append -> Append.Insert, SaveMode.Overwrite -> Append.Overwrite)
          .get(save.mode)
        path <- save.options.get("path")
        table <- GovernedTable.of(DeltaLog.forTable(spark, new Path(path), save.options), None)
      } yield new Append(spark, table, operation, save.query, save.options, Nil, deliver)
    case insert: InsertIntoDataSourceCommand =>
      def deliver(rows: DataFrame): Unit = insert.logicalRelation.relation
        .asInstanceOf[InsertableRelation]
        .insert(rows, insert.overwrite)
      val operation = if (insert.overwrite) Append.Overwrite else Append.Insert
      DeltaTable
        .unapply(insert.logicalRelation)
        .flatMap(index => GovernedTable.of(index.deltaLog, insert.logicalRelation.catalogTable))
        .map {
          new Append(spark, _, operation, insert.query, Map.empty, Nil, deliver)
        }
    case replace: ReplaceTableAsSelect if isSaveAsTable(replace) => saveAsTable(replace)
    case _ => None
  }

  private def tableOf(write: V2WriteCommand): Option[GovernedTable] = write.table match {
    case relation: DataSourceV2Relation =>
      Some(relation.table)
        .collect { case delta: DeltaTableV2 => delta }
        .flatMap(GovernedTable.of(_))
    case _ => None
  }

  private def through(write: Option[Write])(rows: DataFrame): Unit =
    write.get.asInstanceOf[V1Write].toInsertableRelation.insert(rows, overwrite = false)

  /**
   * Spark plans it as REPLACE TABLE, but Delta takes it for an overwrite, and tells them apart as
   * here.
   */
  private def isSaveAsTable(replace: ReplaceTableAsSelect): Boolean =
    replace.writeOptions.contains("__v1_save_as_table_overwrite") ||
      Thread.currentThread.getStackTrace.exists(_.getClassName.endsWith(".DataFrameWriter"))

  private def saveAsTable(replace: ReplaceTableAsSelect): Option[Statement] =
    new Guards(spark)
      .existing(replace.name)
      .filter(table => replace.tableSpec.location.forall(Guards.isAt(table, _)))
      .map { table =>
        val options = new DeltaOptions(replace.writeOptions, spark.sessionState.conf)
        val partitioning = replace.partitioning.flatMap(_.references).map(_.describe)
        def deliver(rows: DataFrame): Unit = {
          WriteIntoDelta(
            table.log,
            SaveMode.Overwrite,
            options,
            partitioning,
            table.metadata.configuration,
            rows,
            table.catalogTable).run(spark)
          spark.catalog.refreshByPath(table.log.dataPath.toString)
        }
        new Append(
          spark,
          table,
          Append.Overwrite,
          replace.query,
          replace.writeOptions,
          Nil,
          deliver)
      }
}
