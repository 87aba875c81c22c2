package dev.weir.spark.merge

import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.delta.commands.MergeIntoCommand
import org.apache.spark.sql.types.StructType

import dev.weir.spark.plan.Assignments
import dev.weir.spark.report.{Enforcement, Outcome}
import dev.weir.spark.stage.Checkpoints
import dev.weir.spark.table.{Binding, GovernedTable, Stamping}
import dev.weir.spark.write.{Planned, Statement}

/** A MERGE into a governed table, from SQL or any API. */
final class Merge(
    session: SparkSession,
    governed: GovernedTable,
    merge: MergeIntoCommand,
    val operation: String = "MERGE")
    extends Statement(session, governed) {

  override def schemaAfter: StructType = merge.migratedSchema.getOrElse(merge.target.schema)

  override protected def assignments: Assignments = {
    val clauses = merge.matchedClauses ++ merge.notMatchedClauses ++ merge.notMatchedBySourceClauses
    Assignments(
      Seq(merge.source, merge.target),
      clauses.flatMap(_.resolvedActions.map(_.expr).zipWithIndex.map(_.swap)),
      merge.condition +: clauses.flatMap(_.condition)
    )
  }

  override protected def runPlain(): Seq[Row] = merge.run(spark)

  override protected def plan(binding: Binding): Planned = new Planned {
    private val plan = new MergePlan(binding, merge)

    override def judge(): Option[Outcome] = Checkpoints.releasing { keep =>
      val judge = new MergeJudge(plan, merge.target, Checkpoints.storage(spark, 1))
      Some(judge.outcome(judge.source(keep)._1, keep))
    }

    override def write(enforcement: Enforcement): Seq[Row] =
      new StagedMerge(plan, new Stamping(binding), enforcement).run(spark)
  }
}
