import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/**
 * Refuses the topic settings that a hosted service is documented to refuse. The start of a topic's
 * name says which service, so one broker can play them all.
 */
public class HostedPolicy implements CreateTopicPolicy {
    private static final Map<String, Set<String>> EDITABLE = Map.of(
        "confluent", Set.of(
            "cleanup.policy", "delete.retention.ms", "max.message.bytes", "min.insync.replicas",
            "retention.bytes", "retention.ms", "segment.bytes", "segment.ms"),
        "serverless", Set.of(
            "cleanup.policy", "compression.type", "max.message.bytes", "message.timestamp.type",
            "retention.bytes", "retention.ms"),
        // No real service: one that leaves the worker no way to keep its state.
        "forgetful", Set.of("cleanup.policy"));
    private static final long LARGEST_MESSAGE_BYTES = 8 << 20;

    @Override
    public void validate(RequestMetadata request) {
        EDITABLE.forEach((service, editable) -> {
            if (request.topic().startsWith(service)) {
                request.configs().forEach((name, value) -> check(editable, name, value));
            }
        });
    }

    private static void check(Set<String> editable, String name, String value) {
        if (!editable.contains(name)) {
            throw new PolicyViolationException(name + " cannot be set");
        }
        if (name.equals("max.message.bytes") && Long.parseLong(value) > LARGEST_MESSAGE_BYTES) {
            throw new PolicyViolationException(name + " is too large");
        }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
