package dev.weir.spark.table

import com.fasterxml.jackson.databind.ObjectMapper
import com.fasterxml.jackson.databind.node.ObjectNode
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.types.{StringType, StructType}

import dev.weir.spark.{ErrorClass, WeirException}
import dev.weir.spark.kernel.{Kernel, KernelSpec, Protection}

/** Kernels for tokens that a table already holds, made from their stamp. Their one input is 0. */
object TokenKernels {
  private val mapper = new ObjectMapper

  def isReversible(stamp: String): Boolean =
    Protection(mapper.readTree(stamp).path("method").asText, None).reversible

  /** A stamp names no key, only its fingerprint. None if none of `keys` is here and has it. */
  def find(spark: SparkSession, stamp: String, keys: Seq[String]): Option[KernelSpec] =
    keys.distinct.map(withKey(spark, stamp, _)).find { spec =>
      try spec.use(_.stamp(0)) == stamp
      catch { case error: WeirException if error.kind == ErrorClass.KeyUnavailable => false }
    }

  private def withKey(spark: SparkSession, stamp: String, key: String): KernelSpec = {
    val protect = mapper.readValue(stamp, classOf[ObjectNode])
    if (protect.remove("fingerprint") != null) protect.put("key", key)
    val contract =
      s"""{"apiVersion": "v3.1.0", "kind": "DataContract", "id": "tokens", "version": "1", "status": "active",
         | "schema": [{"name": "tokens", "properties": [{"name": "token", "logicalType": "string",
         | "customProperties": [{"property": "protect", "value": $protect}]}]}]}""".stripMargin
    val providers = Kernel.credentialProviders(spark)
    val schema = new StructType().add("token", StringType).json
    KernelSpec(
      contract.getBytes("UTF-8"),
      s"the key '$key'",
      "",
      schema,
      providers,
      Seq(key),
      Map(0 -> stamp))
  }
}
