package dev.weir.spark.write

import org.apache.spark.sql.{DataFrame, Row, SparkSession}
import org.apache.spark.sql.catalyst.expressions.{Alias, AttributeSet, Expression, Literal}
import org.apache.spark.sql.catalyst.plans.logical.{LocalRelation, LogicalPlan, Project}
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap
import org.apache.spark.sql.delta.{DeltaTable, OptimisticTransaction}
import org.apache.spark.sql.delta.GenerateIdentityValues
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.ErrorClass
import dev.weir.spark.plan.{Assignments, RowExpressions, Scope, StatementFit, WritePlanner}
import dev.weir.spark.report.{Enforcement, Outcome, Part, WriteId}
import dev.weir.spark.stage.{Checkpoints, Judged, NewRows}
import dev.weir.spark.table.{Binding, GovernedTable, Stamping}

/**
 * Any write whose rows all come from a query: INSERT, append, overwrite, a micro-batch.
 *
 * @param replaces
 *   the names of the columns by which it picks the rows to overwrite
 * @param deliver
 *   has Delta write these rows in place of the query's
 */
final class Append(
    session: SparkSession,
    governed: GovernedTable,
    val operation: String,
    query: LogicalPlan,
    writeOptions: Map[String, String],
    replaces: Seq[String],
    deliver: DataFrame => Unit)
    extends Statement(session, governed) {
  private val options = CaseInsensitiveMap(writeOptions)
  private val conf = spark.sessionState.conf

  private val alignment = {
    val evolves = options
      .get("mergeSchema")
      .orElse(spark.conf.getOption("spark.databricks.delta.schema.autoMerge.enabled"))
    val widens = table.metadata.configuration.get("delta.enableTypeWidening")
    new Alignment(
      conf.sessionLocalTimeZone,
      Seq(evolves, widens).forall(_.exists(_.equalsIgnoreCase("true"))))
  }

  override lazy val schemaAfter: StructType =
    alignment.evolved(table.metadata.schema, query.schema).asInstanceOf[StructType]

  override protected def transaction: Option[(String, Long)] =
    (for (app <- options.get("txnAppId"); version <- options.get("txnVersion"))
      yield app -> version.trim.toLong)
      .orElse(WriteId.sessionTransaction(spark))

  override protected def assignments: Assignments = {
    val values = for {
      (field, i) <- schemaAfter.zipWithIndex
      own <- alignment.named(query.schema, field.name)
    } yield i -> alignment.fit(query.output(own), field.dataType)
    Assignments(Seq(query), values)
  }

  override protected def runPlain(): Seq[Row] = {
    deliver(Shim.frame(spark, query))
    Nil
  }

  override protected def plan(binding: Binding): Planned = new Rows(binding)

  private final class Rows(binding: Binding) extends Planned {
    private val contract = binding.contract
    refuseWhatCannotBeGoverned()

    // SQL fits a query to the table with casts of its own, whose failures are verdicts on rows.
    private val (source, columns) = query match {
      case Project(fitted, child) if fitted.forall(_.deterministic) && fitted.exists(isFitted) =>
        (child, fitted.map { case alias: Alias => alias.child; case column => column })
      case _ => (query, query.output)
    }
    private val planner = new WritePlanner(new Scope(binding, Some(source), Nil))

    /** The columns that Delta is given. It fills in the others, generated ones from the tokens. */
    private val supplied: Map[Int, Expression] = schemaAfter.indices.flatMap { i =>
      val own = alignment
        .named(query.schema, schemaAfter(i).name)
        .map(c => alignment.fit(columns(c), schemaAfter(i).dataType))
      own.orElse(planner.sql.declared(i, RowExpressions.Default)).map(i -> _)
    }.toMap

    private val values: Seq[Expression] = {
      def plain(i: Int) = supplied.getOrElse(i, Literal(null, schemaAfter(i).dataType))
      schemaAfter.indices.map {
        case i if supplied.contains(i) => plain(i)
        case i if schemaAfter(i).metadata.contains(RowExpressions.Identity) =>
          GenerateIdentityValues(1, 1, None)
        case i =>
          planner.sql
            .declared(i, RowExpressions.Generation)
            .fold(plain(i))(planner.sql.applied(_, plain))
      }
    }
    binding.requireFit(StatementFit.mismatches(contract, values, inserts = true))

    private val rows = new NewRows(planner, values, AttributeSet(columns))

    override def judge(): Option[Outcome] =
      Checkpoints.releasing(keep => Some(outcomeOf(rows.judge(1, keep))))

    override def write(enforcement: Enforcement): Seq[Row] = {
      val stamping = new Stamping(binding)
      def join(txn: OptimisticTransaction): Unit = {
        stamping.requireCurrent(txn)
        if (readsOwnTable) requireUnchangedSinceRead(txn)
        enforcement.watch(txn)
      }
      // Delta is still told of a replay, because it then resets the session's txnVersion.
      if (table.hasApplied(transaction)) deliver(Shim.frame(spark, LocalRelation(query.output)))
      else
        Checkpoints.retrying(spark) { (attempt, keep) =>
          val judged = rows.judge(attempt, keep)
          enforcement.enforce(outcomeOf(judged))
          val passed = rows.passed(judged, supplied.keys.toSeq.sorted)
          TransactionWatch(table, join, stamping.stamp)(deliver(passed))
        }
      Nil
    }

    private def outcomeOf(judged: Judged): Outcome = new Outcome(binding, Seq(Part(judged)))

    private def isFitted(column: Expression): Boolean =
      column.children.exists(StatementFit.implicitCastFrom(_).isDefined)

    private def readsOwnTable: Boolean =
      query
        .collectWithSubqueries { case DeltaTable(index) => index.deltaLog.dataPath }
        .contains(table.log.dataPath)

    /** Plain Delta would have read the table inside the transaction, and seen a conflict. */
    private def requireUnchangedSinceRead(txn: OptimisticTransaction): Unit = {
      if (txn.readVersion != table.snapshot.version) {
        throw binding.refuse(
          ErrorClass.ConcurrentChange,
          "It changed after this write had read it: try again.")
      }
      txn.readWholeTable()
    }

    private def refuseWhatCannotBeGoverned(): Unit = {
      if (options
          .get("overwriteSchema")
          .exists(_.equalsIgnoreCase("true")) && operation == Append.Overwrite) {
        throw binding.refuse(
          ErrorClass.UngovernedWrite,
          "overwriteSchema would drop the record of its tokens.")
      }
      for (option <- Seq("replaceOn", "replaceUsing") if options.contains(option)) {
        throw binding.refuse(
          ErrorClass.UngovernedWrite,
          s"Weir does not govern $option: use MERGE.")
      }
      val inOption = options.get("replaceWhere").toSeq.flatMap { condition =>
        spark.sessionState.sqlParser.parseExpression(condition).references.toSeq.map(_.name)
      }
      for {
        column <- contract.protectedColumns.map(schemaAfter(_).name) if binding.tokenizes
        if (replaces ++ inOption).exists(
          _.split('.').exists(_.replace("`", "").equalsIgnoreCase(column)))
      } throw binding.refuse(
        ErrorClass.TokenMisuse,
        s"$column holds tokens, so it cannot pick the rows to overwrite: use MERGE.")
    }
  }
}

object Append {
  val Insert: String = "APPEND"
  val Overwrite: String = "OVERWRITE"
  val Stream: String = "STREAM"
}
