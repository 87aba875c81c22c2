package dev.weir.spark.write

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.{Alias, Attribute, AttributeSet, PredicateHelper}
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Project}
import org.apache.spark.sql.delta.OptimisticTransaction
import org.apache.spark.sql.delta.actions.AddFile
import org.apache.spark.sql.delta.commands.UpdateCommand

import dev.weir.spark.ErrorClass
import dev.weir.spark.kernel.Action
import dev.weir.spark.plan.{Assignments, Paths, Route, Scope, Spared, StatementFit, WritePlanner}
import dev.weir.spark.report.{Enforcement, Outcome, Part}
import dev.weir.spark.stage.{Checkpoints, Judged, Routing, Stager}
import dev.weir.spark.table.{Binding, GovernedTable, Stamping}

/**
 * An UPDATE. Weir judges the new values in a pass of its own, over the version that Delta's
 * transaction reads. A row whose new values are quarantined keeps its old ones.
 */
final class Update(session: SparkSession, governed: GovernedTable, update: UpdateCommand)
    extends Statement(session, governed)
    with PredicateHelper {

  override def operation: String = "UPDATE"
  override protected def runPlain(): Seq[Row] = update.run(spark)
  override protected def plan(binding: Binding): Planned = new Rows(binding)

  override protected def assignments: Assignments =
    Assignments(
      Seq(update.target),
      update.updateExpressions.zipWithIndex.map(_.swap),
      update.condition.toSeq)

  private final class Rows(binding: Binding) extends Planned {
    private val target = update.target.output
    binding.requireFit(
      StatementFit.mismatches(binding.contract, update.updateExpressions, inserts = false))
    if (!update.condition.forall(_.deterministic)) {
      throw binding.refuse(
        ErrorClass.UngovernedWrite,
        "A random condition would pick other rows than those that were checked.")
    }

    private val planner = new WritePlanner(new Scope(binding, None, target))
    private val condition = update.condition.map(planner.condition)
    private val route = Route(condition, planner.add(update.updateExpressions))
    private val planned = planner.writes.head
    private val stager = new Stager(
      planner.scope,
      planner.writes,
      new Routing(planner.scope, None, Nil, Seq(route)),
      AttributeSet.empty,
      planner.targetKey)

    private val spared =
      if (binding.contract.rules.exists(_.action == Action.Quarantine)) Some(new Spared(deciding))
      else None

    /** The columns that a row's verdict can depend on. */
    private def deciding: Seq[Attribute] = {
      val assigned = target.indices.filterNot(planned.untouched)
      val keys = binding.contract.keys.map(_.map(Paths.ordinal)).filter(_.exists(assigned.contains))
      val read = AttributeSet((assigned ++ keys.flatten).map(planned.values) ++ condition)
      target.filter(
        (read ++ planner.scope.early.references ++ planner.scope.late.references).contains)
    }

    override def judge(): Option[Outcome] =
      Checkpoints.releasing(keep => Some(outcomeOf(stage(update.target, 1, keep))))

    override def write(enforcement: Enforcement): Seq[Row] = {
      val stamping = new Stamping(binding)
      def join(txn: OptimisticTransaction): Unit =
        if (!transaction.exists { case (app, version) => txn.txnVersion(app) >= version }) {
          stamping.requireCurrent(txn)
          enforcement.watch(txn)
          val rows =
            rowsOf(txn, txn.filterFiles(condition.toSeq.flatMap(splitConjunctivePredicates)))
          Checkpoints.retrying(spark) { (attempt, keep) =>
            val judged = stage(rows, attempt, keep)
            enforcement.enforce(outcomeOf(judged))
            spared.foreach(_.fill(spark, Some(judged.staged).filter(_.tally.held > 0).map(_.held)))
          }
        }
      val gated = spared.map(_.excludedFrom(condition)).orElse(condition)
      val rewritten = update.copy(updateExpressions = planned.stored, condition = gated)
      try TransactionWatch(table, join, stamping.stamp)(rewritten.run(spark))
      finally spared.foreach(_.release())
    }

    /** The rows of `files`, as the columns that the statement refers to. */
    private def rowsOf(txn: OptimisticTransaction, files: Seq[AddFile]): LogicalPlan = {
      val rows = new GovernedTable(txn.snapshot, table.catalogTable).rowsIn(files)
      Project(
        rows.output.zip(target).map { case (column, own) => Alias(column, own.name)(own.exprId) },
        rows)
    }

    private def stage(rows: LogicalPlan, attempt: Int, keep: RDD[_] => Unit): Judged = {
      val (staged, _) =
        stager.stage(stager.routing.writing(rows), Checkpoints.storage(spark, attempt), keep)
      Judged(stager, staged, rows, isWholeWrite = true)
    }

    private def outcomeOf(judged: Judged): Outcome = new Outcome(binding, Seq(Part(judged)))
  }
}
