package dev.weir.spark.report

import com.fasterxml.jackson.core.json.JsonReadFeature
import com.fasterxml.jackson.databind.{DeserializationFeature, ObjectMapper}
import com.fasterxml.jackson.databind.node.{JsonNodeFactory, ObjectNode}

/** The JSON in a quarantined row's `row` and `sealed`. It is a stored format: see docs/spark.md. */
object RowJson {

  /** In `row`, true if a value depended on the target row and is missing. */
  val Incomplete: String = "_weir_incomplete"

  /**
   * In `sealed`, the JSON text of the protected columns' values, if they are not the source's own.
   */
  val Assigned: String = "_weir_assigned"

  /** In `sealed`, before the name of a source column that held tokens. */
  val TokenPrefix: String = "token:"

  /** Spark's defaults would drop microseconds. */
  val Options: Map[String, String] = Map(
    "timestampFormat" -> "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
    "timestampNTZFormat" -> "yyyy-MM-dd'T'HH:mm:ss.SSSSSS")

  private val exact = new ObjectMapper()
    .setNodeFactory(JsonNodeFactory.withExactBigDecimals(true))
    .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature)

  def parse(text: String): ObjectNode = exact.readValue(text, classOf[ObjectNode])
}
