"""Topics of a real ROS graph, recorded and read back."""

import pytest
import yaml
from ensue_ros import msg
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import JointState

from ensue.bench.in_gazebo import live_graph
from ensue.model.files import InputError
from ensue.ros.convert import to_time
from ensue.ros.node import EVERY, LATCHED
from ensue.ros.recorder import Recorder, Stream

pytestmark = pytest.mark.live


def test_a_bag_is_whole_after_ctrl_c_and_can_be_read_without_ensue(tmp_path):
    with live_graph([], tmp_path) as live:
        node, path, came = live.client.node, tmp_path / "bag", []
        states = node.create_publisher(msg.Belief, "state", LATCHED)
        joints = node.create_publisher(JointState, "joints", EVERY)
        states.publish(msg.Belief(objects=[msg.Track(id="mug#1")]))
        streams = Stream("state", msg.Belief, LATCHED), Stream("joints", JointState, EVERY, 2.0)
        recorder = Recorder(node, streams)
        node.create_subscription(JointState, "joints", came.append, EVERY)
        assert live.wait(lambda: recorder.heard and joints.get_subscription_count() == 2, 60)
        with pytest.raises(KeyboardInterrupt), recorder.into(path, {"who": "me"}):
            for tenth in range(10, 20):
                (state := JointState()).header.stamp = to_time(tenth / 10)
                joints.publish(state)
            assert live.wait(lambda: len(came) == 10, 60)
            raise KeyboardInterrupt
        with pytest.raises(InputError, match="never overwritten"), recorder.into(path):
            pass
    with AnyReader([path]) as reader:
        state, *rest = (reader.deserialize(data, c.msgtype) for c, _, data in reader.messages())
    assert state.objects[0].id == "mug#1"
    assert [each.header.stamp.nanosec // 10**8 for each in rest] == [0, 3, 8]
    (metadata,) = yaml.safe_load((path / "metadata.yaml").read_text()).values()
    assert metadata["custom_data"] == {"who": "me"}
    (offer,) = metadata["topics_with_message_count"][0]["topic_metadata"]["offered_qos_profiles"]
    assert offer["durability"] == "transient_local"
