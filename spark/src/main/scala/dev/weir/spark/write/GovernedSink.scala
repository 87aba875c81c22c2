package dev.weir.spark.write

import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, Statistics}
import org.apache.spark.sql.catalyst.rules.Rule
import org.apache.spark.sql.catalyst.streaming.WriteToStream
import org.apache.spark.sql.delta.DeltaLog
import org.apache.spark.sql.delta.sources.DeltaSink
import org.apache.spark.sql.execution.streaming.Sink
import org.apache.spark.sql.streaming.OutputMode
import org.apache.spark.sql.weir.Shim

import dev.weir.spark.report.WriteMetrics
import dev.weir.spark.table.GovernedTable

/**
 * Delta's streaming sink. It looks for a contract in each batch, since a stream outlives many
 * ALTERs.
 */
final class GovernedSink(sink: DeltaSink) extends Sink {
  override def toString: String = sink.toString

  override def addBatch(batchId: Long, data: DataFrame): Unit = {
    val spark = data.sparkSession
    val log =
      sink.catalogTable.fold(DeltaLog.forTable(spark, sink.path))(DeltaLog.forTable(spark, _))
    GovernedTable.of(log, sink.catalogTable).fold(sink.addBatch(batchId, data)) { table =>
      val execution = data.queryExecution
      val rows =
        Shim.relation(spark, execution.analyzed.output, execution.toRdd, Statistics(Long.MaxValue))
      val options = Map(
        "mergeSchema" -> sink.options.canMergeSchema.toString,
        "overwriteSchema" -> sink.options.canOverwriteSchema.toString,
        // The sink knows a replayed batch by these.
        "txnAppId" -> sink.queryId,
        "txnVersion" -> batchId.toString
      )
      val operation =
        if (sink.outputMode == OutputMode.Complete) Append.Overwrite else Append.Stream
      new Append(spark, table, operation, rows, options, Nil, sink.addBatch(batchId, _))
        .run(new WriteMetrics(spark.sparkContext))
    }
  }
}

/** No planner strategy sees a stream's sink, so it is wrapped when the query is analyzed. */
object GovernedSink extends Rule[LogicalPlan] {
  override def apply(plan: LogicalPlan): LogicalPlan = plan match {
    case stream: WriteToStream =>
      stream.sink match {
        // By position, because the constructor differs between Spark's versions.
        case sink: DeltaSink =>
          stream.makeCopy(
            stream.productIterator
              .map(arg => if (arg == sink) new GovernedSink(sink) else arg.asInstanceOf[AnyRef])
              .toArray)
        case other =>
          Guards.refuseUnknownWriter(other)
          plan
      }
    case _ => plan
  }
}
