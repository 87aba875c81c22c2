package dev.weir.spark

import org.apache.spark.sql.{SparkSession, SparkSessionExtensions}
import org.apache.spark.sql.catalyst.plans.logical.{Command, LogicalPlan}
import org.apache.spark.sql.delta.commands.OptimizeTableCommandBase
import org.apache.spark.sql.execution.{SparkPlan, SparkStrategy}
import org.apache.spark.sql.execution.command.{ExecutedCommandExec, RunnableCommand}

import dev.weir.spark.sql.{Functions, WeirParser}
import dev.weir.spark.write.{GovernedCommand, GovernedSink, Guards, PermittedCommand, Statements}

/** Where Weir enters Spark. */
private[spark] object Hooks {
  def inject(extensions: SparkSessionExtensions): Unit = {
    extensions.injectPlannerStrategy(new Strategy(_))
    extensions.injectPostHocResolutionRule(_ => GovernedSink)
    extensions.injectParser((_, parser) => WeirParser.around(parser))
    Functions.inject(extensions)
  }

  /**
   * The DeltaTable API builds its commands by hand, so no analyzer rule sees them. A strategy does.
   */
  private final class Strategy(spark: SparkSession) extends SparkStrategy {
    override def apply(plan: LogicalPlan): Seq[SparkPlan] = plan match {
      case optimize: OptimizeTableCommandBase =>
        Seq(ExecutedCommandExec(PermittedCommand(optimize)))
      case command: Command =>
        val statement = new Statements(spark).of(command)
        if (statement.isEmpty) new Guards(spark).check(command)
        val metrics = Some(command).collect {
          case runnable: RunnableCommand if statement.isDefined => runnable.metrics
        }
        statement.toSeq.map(s =>
          ExecutedCommandExec(GovernedCommand(s, command.output, metrics.getOrElse(Map.empty))))
      case _ => Nil
    }
  }
}
