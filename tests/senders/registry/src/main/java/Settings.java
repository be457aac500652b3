package foreshock;

import io.apicurio.common.apps.config.DynamicConfigPropertyList;
import java.util.ArrayList;
import javax.enterprise.inject.Produces;
import javax.inject.Singleton;

/** Tells the registry that none of its settings can be changed while it runs. */
@Singleton
public class Settings {
    @Produces
    @Singleton
    DynamicConfigPropertyList changeable() {
        return new DynamicConfigPropertyList(new ArrayList<>());
    }
}
