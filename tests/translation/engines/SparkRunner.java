// Answers one JSON request a line with a local Spark: {"sql"}, or {"sql", "table"} to keep its rows
// under that name. A query over such a table starts no job, so it takes a few milliseconds.

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.jdk.javaapi.CollectionConverters;

public class SparkRunner {
  static final ObjectMapper JSON = new ObjectMapper();

  static Object plain(Object value) {
    if (value == null || value instanceof byte[]) return value;
    if (value instanceof Row row) return plain(row.toSeq());
    if (value instanceof scala.Tuple2<?, ?> pair) return Arrays.asList(plain(pair._1()), plain(pair._2()));
    if (value instanceof scala.collection.Iterable<?> items) {
      return CollectionConverters.asJavaCollection(items).stream().map(SparkRunner::plain).toList();
    }
    if (value instanceof Period period) return period.toTotalMonths() + " months";
    if (value instanceof Duration time) return (time.getSeconds() * 1000000 + time.getNano() / 1000) + " micros";
    if (value instanceof CalendarInterval span) {
      return span.months + " months " + span.days + " days " + span.microseconds + " micros";
    }
    return value.toString();
  }

  static Object answer(SparkSession spark, JsonNode request) {
    try {
      Dataset<Row> result = spark.sql(request.get("sql").asText());
      List<Row> rows = result.collectAsList();
      if (request.has("table")) {
        spark.createDataFrame(rows, result.schema().asNullable()).createTempView(request.get("table").asText());
      }
      return Map.of(
          "rows", rows.stream().map(SparkRunner::plain).toList(),
          "schema", JSON.readTree(result.schema().json()),
          "types", Arrays.stream(result.schema().fields()).map(field -> field.dataType().catalogString()).toList());
    } catch (Throwable error) {
      return Map.of("error", String.valueOf(error.getMessage()), "rejected", error instanceof AnalysisException);
    }
  }

  public static void main(String[] arguments) throws Exception {
    PrintStream output = System.out;
    System.setOut(System.err);
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.sparkContext().setLogLevel("OFF");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      output.write(JSON.writeValueAsBytes(answer(spark, JSON.readTree(line))));
      output.println();
    }
    spark.stop();
  }
}
